// Package tomledit keeps one table of a TOML file in a marked block. Each edit
// is parsed again, and refused if it changed anything else.
package tomledit

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/memo/memo/harness/wire/internal/block"
)

// A Table is the table [Parent.Name].
type Table struct{ Parent, Name string }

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

// Read returns the table's keys, or nil, and whether it stands between markers.
func (t Table) Read(src []byte) (keys map[string]any, marked bool, err error) {
	keys, _, err = t.split(src)
	_, marked = t.markers().Body(src)
	return keys, marked, err
}

// Put makes lines the table's content.
func (t Table) Put(src []byte, lines string) ([]byte, error) {
	// The parser lets a header extend an inline table; the format does not.
	inline := regexp.MustCompile(`(?m)^\x{feff}?[ \t]*["']?` + regexp.QuoteMeta(t.Parent) + `["']?[ \t]*=[ \t]*\{`)
	if top, _, _ := strings.Cut("\n"+string(src), "\n["); inline.MatchString(top) {
		return nil, fmt.Errorf("%s is an inline table, which cannot take %s; write its entries as [%[1]s.NAME] tables", t.Parent, t)
	}
	out, err := t.markers().Put(src, t.String()+"\n"+lines)
	if err != nil {
		return nil, err
	}
	return out, t.verify(src, out, true)
}

// Remove undoes Put. It returns nil if the table was the whole file.
func (t Table) Remove(src []byte) ([]byte, error) {
	out, err := t.markers().Remove(src)
	if err != nil || len(out) == len(src) {
		return out, err
	}
	return out, t.verify(src, out, false)
}

func (t Table) verify(before, after []byte, wanted bool) error {
	_, was, err := t.split(before)
	if err != nil {
		return err
	}
	own, is, err := t.split(after)
	// Printed forms are compared because NaN equals nothing.
	if err != nil || (own != nil) != wanted || fmt.Sprint(was) != fmt.Sprint(is) {
		m := t.markers()
		return fmt.Errorf("the lines from %q to %q must hold all of %s and nothing else", m.Begin, m.End, t)
	}
	return nil
}
