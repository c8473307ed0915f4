package keys

import (
	"iter"
	"strconv"
	"strings"

	"github.com/memo/memo/internal/redact"
)

// Found is a key's value.
type Found struct {
	Hash        string
	First, Last int // its lines, from 1

	name  string
	value *value
}

// Find reads a key such as scripts.test:unit, exports../sub, steps[0].run or a."b.c".
// The file's own keys say which dots part the steps. A key that several YAML documents
// have stands for all of their values, unless it starts with an index.
func (f *File) Find(key string) (Found, bool) {
	var found Found
	values, all := container("list"), container("list")
	s := search{}
	for _, document := range f.documents {
		all.push(document)
		if c, name, ok := s.find(document.value, key); ok {
			if values.push(c); found.First == 0 {
				found = Found{First: c.first, name: name}
			}
			found.Last = c.last
		}
	}
	if found.First == 0 && len(f.documents) > 1 {
		if c, name, ok := s.find(all, key); ok {
			values.push(c)
			found = Found{First: c.first, Last: c.last, name: name}
		}
	}
	found.Hash, found.value = values.hash(), values
	return found, len(values.children) > 0
}

// search remembers its dead ends, since aliases let many paths reach one value.
type search map[deadEnd]bool

type deadEnd struct {
	*value
	rest int
}

func (s search) find(v *value, key string) (_ child, name string, found bool) {
	if s[deadEnd{v, len(key)}] {
		return child{}, "", false
	}
	for name, rest := range firstSteps(key) {
		c, ok := v.children[name]
		if ok && rest != "" {
			var inner string
			if c, inner, ok = s.find(c.value, strings.TrimPrefix(rest, ".")); !isIndex(inner) {
				name = inner
			}
		}
		if ok {
			return c, name, true
		}
	}
	s[deadEnd{v, len(key)}] = true
	return child{}, "", false
}

func isIndex(name string) bool { return name != "" && strings.Trim(name, "0123456789") == "" }

// firstSteps yields each name with which a key may begin, shortest first, and the rest.
func firstSteps(key string) iter.Seq2[string, string] {
	return func(yield func(name, rest string) bool) {
		for i := 1; i <= len(key); i++ {
			if i < len(key) && key[i] != '.' && key[i] != '[' {
				continue
			}
			if bare := unwrap(key[:i]); bare != key[:i] && !yield(bare, key[i:]) || !yield(key[:i], key[i:]) {
				return
			}
		}
	}
}

// unwrap takes the brackets and quotes off a step.
func unwrap(step string) string {
	for _, marks := range []string{"[]", "''"} {
		if len(step) >= 2 && step[0] == marks[0] && step[len(step)-1] == marks[1] {
			step = step[1 : len(step)-1]
		}
	}
	if bare, err := strconv.Unquote(step); err == nil && step[0] == '"' {
		return bare
	}
	return step
}

// HasSecret reports whether memo would redact any part of the value, given its key.
func (f Found) HasSecret() bool {
	type visit struct {
		*value
		name string
	}
	seen := map[visit]bool{}
	var secret func(name string, v *value) bool
	secret = func(name string, v *value) bool {
		if v.children != nil && v.kind != "list" {
			name = ""
		}
		if seen[visit{v, name}] {
			return false
		}
		seen[visit{v, name}] = true
		for inner, c := range v.children {
			switch label := v.children["name"]; {
			case v.kind == "list":
				inner = name
			case inner == "value" && label.value != nil: // as in a pod's env
				inner = label.text
			}
			if secret(inner, c.value) {
				return true
			}
		}
		return v.children == nil && (isRedacted(v.text) || isRedacted(strconv.Quote(name)+": "+strconv.Quote(v.text)))
	}
	return secret(f.name, f.value)
}

func isRedacted(text string) bool { return redact.Text(text) != text }

// Keys lists up to limit keys that Find accepts, the shallowest first.
func (f *File) Keys(limit int) (keys []string) {
	type place struct {
		*value
		key string
	}
	var queue []place
	for _, document := range f.documents {
		queue = append(queue, place{value: document.value})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		parent := queue[0]
		for _, name := range parent.names() {
			if len(keys) == limit {
				return keys
			}
			key := strings.TrimPrefix(parent.key+parent.step(name), ".")
			keys, queue = append(keys, key), append(queue, place{parent.children[name].value, key})
		}
	}
	return keys
}

// step spells a child's name, in quotes where it could be read in another way.
func (v *value) step(name string) string {
	if v.kind == "list" {
		return "[" + name + "]"
	}
	quoted := strconv.Quote(name)
	isPlain := name != "" && name == strings.TrimSpace(name) && quoted[1:len(quoted)-1] == name
	for first := range firstSteps(name) {
		if _, taken := v.children[first]; taken && first != name {
			isPlain = false
		}
	}
	if isPlain {
		return "." + name
	}
	return "." + quoted
}
