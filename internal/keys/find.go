package keys

import (
	"iter"
	"strconv"
	"strings"
)

// Found is a key's value.
type Found struct {
	Hash        string
	First, Last int // its lines, from 1

	names []string // that lead to it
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
		if c, names, ok := s.find(document.value, key); ok {
			if values.push(c); found.First == 0 {
				found = Found{First: c.first, names: names}
			}
			found.Last = c.last
		}
	}
	if found.First == 0 && len(f.documents) > 1 {
		if c, names, ok := s.find(all, key); ok {
			values.push(c)
			found = Found{First: c.first, Last: c.last, names: names}
		}
	}
	found.Hash, found.value = values.hash(), values
	return found, len(values.children) > 0
}

// Whole is all of the file's values. It has no lines.
func (f *File) Whole() Found {
	all := container("list")
	for _, document := range f.documents {
		all.push(document)
	}
	return Found{Hash: all.hash(), value: all}
}

// search remembers its dead ends, since aliases let many paths reach one value.
type search map[deadEnd]bool

type deadEnd struct {
	*value
	rest int
}

func (s search) find(v *value, key string) (_ child, names []string, found bool) {
	if s[deadEnd{v, len(key)}] {
		return child{}, nil, false
	}
	for name, rest := range firstSteps(key) {
		c, ok := v.children[name]
		if ok && rest != "" {
			c, names, ok = s.find(c.value, strings.TrimPrefix(rest, "."))
		}
		if ok {
			return c, append(names, v.label(name)), true
		}
	}
	s[deadEnd{v, len(key)}] = true
	return child{}, nil, false
}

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

// Key is one of a file's keys.
type Key struct {
	Spelling    string // as Find reads it
	Name, Table string // its last name, and the one before; empty for an index
	Text        string // a scalar's
	IsTable     bool
}

// Keys lists up to limit keys, the shallowest first.
func (f *File) Keys(limit int) (keys []Key) {
	type place struct {
		*value
		key Key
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
			v := parent.children[name].value
			key := Key{strings.TrimPrefix(parent.step(name), "."), name, parent.key.Name, v.text, v.kind == "table"}
			if parent.key.Spelling != "" {
				key.Spelling = parent.key.Spelling + parent.step(name)
			}
			if parent.kind == "list" {
				key.Name = ""
			}
			keys, queue = append(keys, key), append(queue, place{v, key})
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
