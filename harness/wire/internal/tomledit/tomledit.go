// Package tomledit keeps one table of a TOML file in a marked block. Other tools
// move tables and comments, so the markers only show whose the table is, and not
// where. Each edit is parsed again, and refused if it changed anything else.
package tomledit

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/memo/memo/harness/wire/internal/block"
	"github.com/memo/memo/internal/keys"
	"github.com/memo/memo/internal/textfile"
)

// A Table is the table [Parent.Name].
type Table struct {
	Parent, Name string
	Keys         []string // those that Put is given
}

func (t Table) String() string { return "[" + t.Parent + "." + t.Name + "]" }

func (t Table) markers() block.Markers { return block.Hash(t.Name) }

// split returns the table's keys (nil if it is absent) and the rest of the file.
func (t Table) split(src []byte) (own, rest map[string]any, err error) {
	rest = map[string]any{}
	if err := toml.Unmarshal(src, &rest); err != nil {
		return nil, nil, fmt.Errorf("invalid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	parent, isTable := rest[t.Parent].(map[string]any)
	if !isTable && rest[t.Parent] != nil {
		return nil, nil, fmt.Errorf("%s is not a table", t.Parent)
	}
	own, _ = parent[t.Name].(map[string]any)
	delete(parent, t.Name)
	if len(parent) == 0 {
		delete(rest, t.Parent)
	}
	return own, rest, nil
}

type statement = keys.Statement

func isBlank(s statement) bool { return strings.TrimSpace(s.Text) == "" }

func under(s statement, path ...string) bool {
	return len(s.Path) >= len(path) && slices.Equal(s.Path[:len(path)], path)
}

func (t Table) isMarker(s statement) bool {
	text := strings.TrimSpace(s.Text)
	return text == t.markers().Begin || text == t.markers().End
}

// Read returns the table's keys, or nil, and whether the file has a marker.
func (t Table) Read(src []byte) (own map[string]any, marked bool, err error) {
	if own, _, err = t.split(src); err != nil {
		return nil, bytes.Contains(src, []byte(t.markers().Begin)), err
	}
	all, err := keys.Statements(textfile.Text(src))
	return own, slices.ContainsFunc(all, t.isMarker), err
}

// Put makes lines the table's content.
func (t Table) Put(src []byte, lines string) ([]byte, error) {
	// The parser lets a header extend an inline table; the format does not.
	inline := regexp.MustCompile(`(?m)^[ \t]*["']?` + regexp.QuoteMeta(t.Parent) + `["']?[ \t]*=[ \t]*\{`)
	if top, _, _ := strings.Cut("\n"+textfile.Text(src), "\n["); inline.MatchString(top) {
		return nil, fmt.Errorf("%s is an inline table, which cannot take %s; write its entries as [%[1]s.NAME] tables", t.Parent, t)
	}
	out, err := t.Remove(src)
	if err == nil {
		out, err = t.markers().Put(out, t.String()+"\n"+lines)
	}
	if err != nil {
		return nil, err
	}
	return out, t.verify(src, out, true)
}

// Remove undoes Put, wherever the table and its markers have got to. It returns
// nil if they were the whole file.
func (t Table) Remove(src []byte) ([]byte, error) {
	own, marked, err := t.Read(src)
	if err != nil || own == nil && !marked {
		return src, err
	}
	start, text := textfile.CutMark(src)
	all, _ := keys.Statements(string(text)) // Read has checked it
	rest := t.without(all)
	out := join(start, rest)
	if body, ok := t.markers().Body(out); ok && body == "" && marked {
		out, _ = t.markers().Remove(out) // this also undoes the line breaks that Put added
	} else {
		out = join(start, t.tidy(rest))
	}
	return out, t.verify(src, out, false)
}

// join returns nil for no statements.
func join(start []byte, all []statement) []byte {
	if len(all) == 0 {
		return nil
	}
	out := slices.Clone(start)
	for _, s := range all {
		out = append(out, s.Text...)
	}
	return out
}

// without drops the table, its subtables and the blank lines after them. A key
// that someone else put under its header stays as a comment: it would be lost
// otherwise, or join the table above.
func (t Table) without(all []statement) (rest []statement) {
	dropped, underHeader := false, false
	for _, s := range all {
		own := under(s, t.Parent, t.Name)
		if s.Header {
			underHeader = own && len(s.Path) == 2
		}
		if own && underHeader && !s.Header && !slices.Contains(t.Keys, s.Path[2]) {
			for line := range strings.Lines(s.Text) {
				rest = append(rest, statement{Text: "# " + line})
			}
		}
		if dropped = own || dropped && isBlank(s); !dropped {
			rest = append(rest, s)
		}
	}
	return rest
}

// tidy drops the markers, a parent that is left empty, and blank lines at the end.
func (t Table) tidy(rest []statement) []statement {
	siblings := slices.ContainsFunc(rest, func(s statement) bool { return under(s, t.Parent) && (len(s.Path) > 1 || !s.Header) })
	rest = slices.DeleteFunc(rest, func(s statement) bool { return t.isMarker(s) || !siblings && under(s, t.Parent) })
	for len(rest) > 0 && isBlank(rest[len(rest)-1]) {
		rest = rest[:len(rest)-1]
	}
	return rest
}

func (t Table) verify(before, after []byte, wanted bool) error {
	_, was, err := t.split(before)
	if err != nil {
		return err
	}
	own, is, err := t.split(after)
	// Printed forms are compared because NaN equals nothing.
	if err != nil || (own != nil) != wanted || fmt.Sprint(was) != fmt.Sprint(is) {
		return fmt.Errorf("%s cannot be edited without changing other settings; write it as a table of its own", t)
	}
	return nil
}
