package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
)

// A splice replaces src[from:to].
type splice struct {
	from, to int
	text     string
}

// apply makes the splices, given from first to last, and parses the result.
func (d *Doc) apply(splices ...splice) {
	src := d.src
	for _, s := range slices.Backward(splices) {
		src = slices.Concat(src[:s.from], []byte(s.text), src[s.to:])
	}
	*d = *Parse(append(d.mark, src...))
}

// Set puts v at p, making the objects that lead there. An equal value keeps its
// spelling.
func (d *Doc) Set(p Path, v any) {
	src, value, err := encode(v)
	if err != nil {
		d.fail(err)
		return
	}
	if old := d.find(p); old != nil {
		if !equal(d.Raw(p), src) {
			indent, _ := d.indent(old.Lead)
			d.apply(splice{old.Start, old.End, d.style().render(src, value, indent)})
		}
		return
	}
	if d.root == nil && d.err == nil {
		d.startObject()
	}
	if d.err != nil {
		return
	}
	above := p[:len(p)-1]
	key, keyed := p[len(p)-1].(string)
	switch parent := d.find(above); {
	case keyed && (parent == nil || parent.Kind == 'n'):
		d.Set(above, map[string]any{key: v})
	case keyed && parent.Kind == '{':
		value.Key = key
		d.insert(parent, src, value)
	default:
		d.fail(fmt.Errorf("%q is not an object", above))
	}
}

// Append adds v to the array at p, making it if need be.
func (d *Doc) Append(p Path, v any) {
	src, value, err := encode(v)
	switch list := d.find(p); {
	case err != nil:
		d.fail(err)
	case list == nil || list.Kind == 'n':
		d.Set(p, []any{v})
	case list.Kind == '[':
		d.insert(list, src, value)
	default:
		d.fail(fmt.Errorf("%q is not an array", p))
	}
}

func equal(a, b []byte) bool {
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

func (d *Doc) startObject() {
	text := "{}" + d.newline()
	if len(bytes.Trim(d.src, space)) > 0 && !bytes.HasSuffix(d.src, []byte("\n")) {
		text = d.newline() + text
	}
	d.apply(splice{len(d.src), len(d.src), text})
}

// insert adds value, a node of src, as the last item of parent.
func (d *Doc) insert(parent *Node, src []byte, value *Node) {
	if len(parent.Items) == 0 {
		d.insertOnly(parent, src, value)
		return
	}
	s := d.style()
	last := parent.Items[len(parent.Items)-1]
	indent, ownLine := d.indent(last.Lead)
	at, lead := max(last.End, last.comma+1), s.gap
	if ownLine {
		at, lead = d.trimBack(parent.End-1), d.newline()+indent
	} else {
		s.newline = ""
	}
	text := lead + s.item(src, value, parent.Kind == '{', indent)
	if last.comma != 0 {
		d.apply(splice{at, at, text + ","})
	} else {
		d.apply(splice{last.End, last.End, ","}, splice{at, at, text})
	}
}

func (d *Doc) insertOnly(parent *Node, src []byte, value *Node) {
	s := d.style()
	outer, _ := d.indent(parent.Lead)
	at, closer := d.trimBack(parent.End-1), parent.End-1
	text := s.item(src, value, parent.Kind == '{', outer+s.unit)
	if s.newline != "" {
		text = s.newline + outer + s.unit + text
		if d.hollow(parent) && !bytes.Contains(d.src[at:closer], []byte("\n")) {
			d.apply(splice{at, closer, text + s.newline + outer})
			return
		}
	}
	d.apply(splice{at, at, text})
}

// trimBack returns where the white space before pos starts.
func (d *Doc) trimBack(pos int) int { return len(bytes.TrimRight(d.src[:pos], space)) }

// Delete removes the value at p, undoing Set or Append. Comments around it stay.
func (d *Doc) Delete(p Path) {
	n := d.find(p)
	if n == nil {
		return
	}
	parent := d.find(p[:len(p)-1])
	i := slices.Index(parent.Items, n)
	var cuts []splice
	if n.comma == 0 && i > 0 {
		comma := parent.Items[i-1].comma
		cuts = append(cuts, splice{from: comma, to: comma + 1})
	}
	cut := splice{from: d.trimBack(n.Lead), to: n.End}
	if n.comma == n.End {
		cut.to++
	}
	// A line break before the value may end a comment, so it goes only if another follows.
	rest := bytes.TrimLeft(d.src[cut.to:], " \t")
	_, ownLine := d.indent(n.Lead)
	endsLine := rest[0] == '\r' || rest[0] == '\n'
	previous := parent.Start
	if i > 0 {
		previous = parent.Items[i-1].comma
	}
	afterComment := endsInComment(d.src[previous+1 : cut.from])
	if !endsLine && (ownLine && afterComment || (ownLine || i == 0) && i < len(parent.Items)-1) {
		cut.from, cut.to = n.Lead, len(d.src)-len(rest)
	}
	cuts = append(cuts, cut)
	if n.comma > n.End {
		cuts = append(cuts, splice{from: n.comma, to: n.comma + 1})
	}
	d.apply(cuts...)
}

// endsInComment reports whether text put after gap, which is only white space
// and comments, would be commented out.
func endsInComment(gap []byte) bool {
	root, _ := Tree(slices.Concat(gap, []byte("0")))
	return root == nil
}

// Prune removes the container at p and those above it, as far as they are
// empty. One that original has too is kept, and spelled as it is there.
func (d *Doc) Prune(p Path, original *Doc) {
	for ; ; p = p[:len(p)-1] {
		n, was := d.find(p), original.find(p)
		switch {
		case n == nil || !d.hollow(n):
			return
		case was != nil && (was.Kind == 'n' || original.hollow(was)):
			d.apply(splice{n.Start, n.End, string(original.src[was.Start:was.End])})
			return
		case len(p) == 0:
			d.apply(splice{from: n.Start + 1, to: n.End - 1})
			return
		}
		d.Delete(p)
	}
}
