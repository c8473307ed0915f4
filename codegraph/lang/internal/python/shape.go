package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

type shaper struct {
	*tracker
	sites map[node]string
	enums map[string]bool
}

func newShaper(e *extractor) shaper {
	sites := make(map[node]string, len(e.sites))
	for _, s := range e.sites {
		sites[s.last] = s.name
	}
	return shaper{e.tracker, sites, e.findEnums()}
}

// describe fills in all that a declaration says beyond its outline and its
// Fingerprint.
func (s shaper) describe(d *codegraph.Declaration, parts []part) {
	definitions := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.whole.Kind() == "expression_statement" })
	f := fingerprinter{source: s.tree.Source, sites: s.sites}
	for _, p := range definitions {
		if isDamaged(p.whole) {
			f.Add(extract.Mark, d.Fingerprint)
			continue
		}
		f.become(d.Name, p.name)
		f.shadowed = s.shadows(p)
		f.write(p.whole)
	}
	if len(definitions) > 0 {
		last := definitions[len(definitions)-1]
		code := last.name.Parent().Last()
		if last.whole.Kind() == "type_alias_statement" {
			code = last.whole.Last()
		}
		d.Trivial = isTrivial(code)
		d.Constant = s.enums[d.Name]
	}
	if v := s.named[d.Name]; v != nil {
		f.variable(v, d)
		if len(definitions) == 0 {
			d.Constant = len(v.changes) == 0 || slices.ContainsFunc(v.changes, func(c change) bool { return c.value().Kind() != "lambda" })
			d.Trivial = len(v.changes) == 1 && v.changes[0].target.Exists() && isTrivial(v.changes[0].value())
		}
	}
	d.Shape, d.Names = f.Shape()
}

// variable hashes all that is done to a variable, and lists it in d.Later.
func (f *fingerprinter) variable(v *tracked, d *codegraph.Declaration) {
	if len(v.changes) == 0 {
		f.Add(extract.Mark, d.Fingerprint)
	}
	var whole node
	for _, c := range v.changes {
		if c.whole.Exists() && c.whole == whole {
			continue
		}
		whole, f.shadowed = c.whole, false
		f.become(v.name, c.target)
		for _, guard := range c.guards {
			if f.Add(extract.Mark, guard.Parent().Kind()); !isElse(guard) {
				f.write(guard)
			}
		}
		switch assignment := c.statement.First(); {
		case isDamaged(c.statement):
			f.Add(extract.Mark, d.Fingerprint)
			f.write(c.statement)
		case c.whole.Exists():
			f.write(c.whole)
		case c.target.Exists() && isShared(assignment, c.target):
			f.sharedAssignment(assignment)
			f.Add(extract.Mark, strconv.Itoa(c.position))
		default:
			f.write(c.statement)
		}
		f.Add(extract.Mark, ";")
		for _, n := range c.code() {
			lines := codegraph.Lines{First: n.Line(), Last: lastLine(n)}
			if (lines.First < d.Line || lines.Last > d.EndLine) && !slices.Contains(d.Later[max(0, len(d.Later)-maxLookBack):], lines) {
				d.Later = append(d.Later, lines)
			}
		}
	}
}

// maxLookBack bounds the search for a condition that is listed already.
const maxLookBack = 16

// value returns what a change assigns, if it is an assignment.
func (c change) value() node {
	n := c.statement.First()
	for n.Kind() == "assignment" {
		n = n.Field("right")
	}
	return unwrap(n)
}

// refer gives a site's tokens its number once its last identifier is written.
// The symbol's own name and its class's have none, since a rename changes them
// with it.
func (f *fingerprinter) refer(n node, pos int, class extract.Class) {
	if f.sites == nil {
		return
	}
	if previous(n).Token() != "." {
		f.siteStart, f.siteIsOwn = pos, false
	}
	f.siteIsOwn = f.siteIsOwn || class == extract.OwnName
	switch name, isSite := f.sites[n]; {
	case class != extract.Code:
	case isSite && !f.siteIsOwn:
		f.Refer(f.siteStart, name)
	case !isSite && n.Role() == "attribute" && context(n.Parent()).Role() == "function":
		f.Refer(pos, "."+n.Text())
	}
}

// isTrivial judges a body or a value. A docstring counts only if it says much.
func isTrivial(code node) bool {
	var words []string
	var gather func(node)
	gather = func(n node) {
		switch text := n.Text(); {
		case len(words) > 8, n.Kind() == "raise_statement" && n.Parent() == code:
		case n.Kind() == "string" && !n.Child("interpolation").Exists():
			content := []string{strings.Join(strings.Fields(n.Child("string_content").Text()), " ")}
			if !isDocstring(n) || !extract.Trivial(content) {
				words = append(words, content...)
			}
		case n.Kind() == "lambda":
			gather(n.Field("body"))
		case n.Is("identifier", "integer", "float", "true", "false", "string_content"):
			if text != "self" && text != "cls" {
				words = append(words, text)
			}
		default:
			for child := range n.Children() {
				gather(child)
			}
		}
	}
	gather(code)
	return extract.Trivial(words)
}

// findEnums returns the classes with a base that the file tells to be an enum.
func (o *outline) findEnums() map[string]bool {
	enums := map[string]bool{}
	isEnum := func(name string) bool {
		last := name[strings.LastIndexByte(name, '.')+1:]
		return enums[name] || last == "Flag" || last == "IntFlag" || strings.HasSuffix(last, "Enum") || strings.HasSuffix(last, "Choices")
	}
	for i := range o.tree.Len() {
		switch n := o.tree.At(i); n.Kind() {
		case "aliased_import":
			enums[n.Field("alias").Text()] = isEnum(n.Field("name").Text())
		case "class_definition":
			for base := range n.Field("superclasses").Children() {
				if symbol := o.byNode[n.Field("name")]; symbol != 0 && base.Kind() != "keyword_argument" && isEnum(unwrap(base).Text()) {
					enums[o.symbols[symbol-1].Name] = true
				}
			}
		}
	}
	return enums
}
