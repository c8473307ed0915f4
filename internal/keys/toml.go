package keys

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/memo/memo/internal/once"
)

// tomlToken matches a string, a comment, a bare word, or a mark that gives structure.
var tomlToken = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(`"""(?s:\\.|[^\\])*?"{3,5}|'''(?s:.*?)'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*|[\w.+:-]+|[][{}=,\n]`)
}}

// A Statement of TOML is a header, a key with all the lines of its value, a comment or
// a blank line.
type Statement struct {
	Text   string
	Path   []string // of the table or key, from the top; nil for the others
	Header bool

	first, last int
	floats      map[float64]string // as written, since 1.10 may be a version
}

// Statements splits TOML, of which it checks only the depth of nesting.
func Statements(text string) ([]Statement, error) {
	all, err := splitTOML(text)
	var table []string
	for i := range all {
		s := &all[i]
		meta, _ := toml.Decode(s.Text, &map[string]any{})
		if len(meta.Keys()) == 0 {
			continue
		}
		key := slices.MinFunc(meta.Keys(), func(a, b toml.Key) int { return len(a) - len(b) })
		if s.Header = strings.HasPrefix(strings.TrimSpace(s.Text), "["); s.Header {
			table, key = key, nil
		}
		s.Path = slices.Concat(table, []string(key))
	}
	return all, err
}

// splitTOML scans by itself, because the library says neither where a key is nor how a
// number was written, and sets no bound on nesting.
func splitTOML(text string) (all []Statement, err error) {
	s, start, depth, dots := Statement{first: 1}, 0, 0, 0
	size := len(text)
	text += "\n"
	for _, at := range tomlToken.Get().FindAllStringIndex(text, -1) {
		switch token := text[at[0]:at[1]]; token[0] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		case '=', ',':
			dots = 0
		case '"', '\'', '#':
		case '\n':
			if dots = 0; depth == 0 && start < size {
				s.Text = text[start:min(at[1], size)]
				s.last = s.first + strings.Count(text[start:at[0]], "\n")
				all, s, start = append(all, s), Statement{first: s.last + 1}, at[1]
			}
		default:
			dots += strings.Count(token, ".")
			digits := strings.ReplaceAll(strings.TrimPrefix(token, "+"), "_", "")
			if f, err := strconv.ParseFloat(digits, 64); err == nil && strings.Contains(token, ".") {
				if s.floats == nil {
					s.floats = map[float64]string{}
				}
				s.floats[f] = digits
			}
		}
		if depth+dots > maxDepth {
			return nil, errTooDeep
		}
	}
	return all, nil
}

func readTOML(text []byte) ([]child, error) {
	all, err := Statements(string(text))
	if err != nil {
		return nil, err
	}
	var whole map[string]any
	if err := toml.Unmarshal(text, &whole); err != nil {
		bad, _ := errors.AsType[toml.ParseError](err)
		return nil, fmt.Errorf("invalid TOML at line %d", bad.Position.Line)
	}
	root := tomlValue(whole)
	opened := map[*value]int{} // tables so far in each [[list]]
	for _, s := range all {
		s.locate(root, opened)
	}
	return []child{{value: root, first: 1, last: 1}}, nil
}

// locate gives the statement's lines to each value along its path.
func (s Statement) locate(v *value, opened map[*value]int) {
	for i, name := range s.Path {
		isLast := i == len(s.Path)-1
		if v = s.cover(v, name); v == nil {
			return
		}
		switch {
		case isLast && !s.Header:
			s.fill(v)
		case v.kind == "list":
			if isLast {
				opened[v]++
			}
			if v = s.cover(v, strconv.Itoa(opened[v]-1)); v == nil {
				return
			}
		}
	}
}

func (s Statement) cover(v *value, name string) *value {
	c, found := v.children[name]
	if found {
		if c.last = s.last; c.first == 0 {
			c.first = s.first
		}
		v.children[name] = c
	}
	return c.value
}

func (s Statement) fill(v *value) {
	if f, err := strconv.ParseFloat(v.text, 64); v.kind == "float64" && err == nil && s.floats[f] != "" {
		v.text = s.floats[f]
	}
	for name := range v.children {
		s.fill(s.cover(v, name))
	}
}

func tomlValue(decoded any) *value {
	switch decoded := decoded.(type) {
	case map[string]any:
		table := container("table")
		for name, item := range decoded {
			table.children[name] = child{value: tomlValue(item)}
		}
		return table
	case []map[string]any:
		return tomlList(decoded)
	case []any:
		return tomlList(decoded)
	case time.Time:
		// The library gives a local time this machine's offset, and a zone named for its kind.
		if zone := decoded.Location().String(); strings.HasSuffix(zone, "-local") {
			return &value{kind: zone, text: decoded.Format("2006-01-02T15:04:05.999999999")}
		}
		return &value{kind: "time", text: decoded.Format(time.RFC3339Nano)}
	}
	return &value{kind: fmt.Sprintf("%T", decoded), text: fmt.Sprint(decoded)}
}

func tomlList[T any](items []T) *value {
	list := container("list")
	for _, item := range items {
		list.push(child{value: tomlValue(item)})
	}
	return list
}
