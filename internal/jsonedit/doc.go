// Package jsonedit changes single values of a JSON object, which may have
// comments and trailing commas, and keeps every other byte.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/internal/textfile"
)

// A Path leads to a value through object keys (string) and array indexes (int).
type Path []any

// To returns a longer path, leaving p as it is.
func (p Path) To(steps ...any) Path { return slices.Concat(p, steps) }

func (p Path) String() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = fmt.Sprint(step)
	}
	return strings.Join(steps, ".")
}

// A Doc is a file being edited. After the first error it reads as empty and
// ignores edits; Bytes reports that error.
type Doc struct {
	mark []byte // the byte order mark before src, if any
	src  []byte
	root *Node
	err  error
}

// Parse reads an object. A file without any value counts as an empty one.
func Parse(src []byte) *Doc {
	d := &Doc{}
	d.mark, d.src = textfile.CutMark(src)
	d.root, d.err = Tree(d.src)
	if d.root != nil && d.root.Kind != '{' {
		d.fail(errors.New("the top level is not a JSON object"))
	}
	return d
}

// Bytes returns the edited file.
func (d *Doc) Bytes() ([]byte, error) {
	if d.err != nil {
		return nil, d.err
	}
	return append(d.mark, d.src...), nil
}

func (d *Doc) fail(err error) {
	if d.err == nil {
		d.root, d.err = nil, err
	}
}

// find takes the last of repeated keys, as JSON.parse does.
func (d *Doc) find(p Path) *Node {
	n := d.root
	for _, step := range p {
		if n == nil {
			break
		}
		parent := n
		n = nil
		for i, item := range parent.Items {
			if parent.Kind == '{' && step == item.Key || parent.Kind == '[' && step == i {
				n = item
			}
		}
	}
	return n
}

// Has reports whether there is a value at p.
func (d *Doc) Has(p Path) bool { return d.find(p) != nil }

// Len counts the items of the array or object at p.
func (d *Doc) Len(p Path) int {
	if n := d.find(p); n != nil {
		return len(n.Items)
	}
	return 0
}

// Keys lists the keys of the object at p in order.
func (d *Doc) Keys(p Path) []string {
	var keys []string
	if n := d.find(p); n != nil && n.Kind == '{' {
		for _, item := range n.Items {
			keys = append(keys, item.Key)
		}
	}
	return keys
}

// Raw returns the value at p as compact standard JSON, or nil.
func (d *Doc) Raw(p Path) json.RawMessage {
	n := d.find(p)
	if n == nil {
		return nil
	}
	return json.RawMessage(style{}.render(d.src, n, ""))
}

// Text returns the string at p, or "" for anything else.
func (d *Doc) Text(p Path) string {
	var s string
	_ = json.Unmarshal(d.Raw(p), &s)
	return s
}

// Texts returns the array at p, with "" for each item that is not a string.
func (d *Doc) Texts(p Path) []string {
	var list []string
	_ = json.Unmarshal(d.Raw(p), &list)
	return list
}

// BytesOr is Bytes, but gives back an original that had no value (nil, for no
// file) once the object that Set started in it is empty again.
func (d *Doc) BytesOr(original []byte) ([]byte, error) {
	if start := Parse(original); start.root == nil && start.err == nil {
		start.startObject()
		if bytes.Equal(bytes.Trim(start.src, space), bytes.Trim(d.src, space)) {
			return original, nil
		}
	}
	return d.Bytes()
}

// Loose reports whether the file has comments or trailing commas.
func (d *Doc) Loose() bool {
	text := bytes.Trim(d.src, space)
	return d.err == nil && len(text) > 0 && !json.Valid(text)
}

// hollow reports whether n is a container without items or comments.
func (d *Doc) hollow(n *Node) bool {
	return n.isContainer() && len(bytes.TrimSpace(d.src[n.Start+1:n.End-1])) == 0
}
