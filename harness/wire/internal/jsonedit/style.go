package jsonedit

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// A style is a way to lay out new values. The zero style is compact.
type style struct {
	newline string // "" keeps a value on one line
	unit    string // one level of indentation
	gap     string // after a colon, and after a comma within a line
}

// style follows the file's first member.
func (d *Doc) style() style {
	s := style{newline: d.newline(), unit: "  ", gap: " "}
	if len(d.root.items) == 0 {
		return s
	}
	first := d.root.items[0]
	if d.src[first.start-1] == ':' {
		s.gap = ""
	}
	if indent, starts := d.indent(first.lead); starts {
		outer, _ := d.indent(d.root.start)
		s.unit = strings.TrimPrefix(indent, outer)
	} else if !bytes.ContainsAny(d.src[d.root.start:d.root.end], "\r\n") {
		s.newline = ""
	}
	return s
}

func (d *Doc) newline() string {
	if line, _, found := bytes.Cut(d.src, []byte("\n")); found && bytes.HasSuffix(line, []byte("\r")) {
		return "\r\n"
	}
	return "\n"
}

// indent returns the indentation of the line that holds pos, and whether only
// that comes before pos.
func (d *Doc) indent(pos int) (indent string, starts bool) {
	line := d.src[bytes.LastIndexAny(d.src[:pos], "\r\n")+1 : pos]
	rest := bytes.TrimLeft(line, " \t")
	return string(line[:len(line)-len(rest)]), len(rest) == 0
}

// render lays out n, a node of src, for a line that starts with indent.
func (s style) render(src []byte, n *node, indent string) string {
	if !n.isContainer() {
		return string(src[n.start:n.end])
	}
	items := make([]string, len(n.items))
	for i, item := range n.items {
		items[i] = s.item(src, item, n.kind == '{', indent+s.unit)
	}
	body := strings.Join(items, ","+s.gap)
	flat := len(items) == 0 || n.kind == '[' && !slices.ContainsFunc(n.items, (*node).isContainer)
	if s.newline != "" && !flat {
		line := s.newline + indent + s.unit
		body = line + strings.Join(items, ","+line) + s.newline + indent
	}
	return string(n.kind) + body + string(src[n.end-1])
}

func (s style) item(src []byte, n *node, keyed bool, indent string) string {
	value := s.render(src, n, indent)
	if !keyed {
		return value
	}
	key, _, _ := encode(n.key) // a string always encodes
	return string(key) + ":" + s.gap + value
}

// encode returns v as compact JSON, with its tree.
func encode(v any) ([]byte, *node, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, nil, err
	}
	src := bytes.TrimSpace(buf.Bytes())
	n, err := parse(src)
	return src, n, err
}
