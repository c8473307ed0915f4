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
	if len(d.root.Items) == 0 {
		return s
	}
	first := d.root.Items[0]
	if d.src[first.Start-1] == ':' {
		s.gap = ""
	}
	if indent, starts := d.indent(first.Lead); starts {
		outer, _ := d.indent(d.root.Start)
		s.unit = strings.TrimPrefix(indent, outer)
	} else if !bytes.ContainsAny(d.src[d.root.Start:d.root.End], "\r\n") {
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
func (s style) render(src []byte, n *Node, indent string) string {
	if !n.isContainer() {
		return string(src[n.Start:n.End])
	}
	items := make([]string, len(n.Items))
	for i, item := range n.Items {
		items[i] = s.item(src, item, n.Kind == '{', indent+s.unit)
	}
	body := strings.Join(items, ","+s.gap)
	flat := len(items) == 0 || n.Kind == '[' && !slices.ContainsFunc(n.Items, (*Node).isContainer)
	if s.newline != "" && !flat {
		line := s.newline + indent + s.unit
		body = line + strings.Join(items, ","+line) + s.newline + indent
	}
	return string(n.Kind) + body + string(src[n.End-1])
}

func (s style) item(src []byte, n *Node, keyed bool, indent string) string {
	value := s.render(src, n, indent)
	if !keyed {
		return value
	}
	key, _, _ := encode(n.Key) // a string always encodes
	return string(key) + ":" + s.gap + value
}

// encode returns v as compact JSON, with its tree.
func encode(v any) ([]byte, *Node, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return nil, nil, err
	}
	src := bytes.TrimSpace(buf.Bytes())
	n, err := Tree(src)
	return src, n, err
}
