package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/bench/internal/must"
)

// crates are a repo's libraries, each after those that it needs, with their default
// features. They need nothing from outside the repo.
var crates = map[string][]crate{
	"regex": {
		{"regex_syntax", "regex-syntax/src", "std unicode unicode-age unicode-bool unicode-case unicode-gencat unicode-perl unicode-script unicode-segment"},
		{"regex_automata", "regex-automata/src", "std alloc syntax meta nfa nfa-thompson nfa-pikevm nfa-backtrack dfa dfa-build dfa-search dfa-onepass hybrid unicode-perl unicode-word-boundary"},
		{"regex_lite", "regex-lite/src", "std string"},
		{"regex", "src", "std"},
	},
	"bytes": {{"bytes", "src", "std"}},
}

type crate struct{ name, dir, features string }

// An item is a symbol with the lines that it spans.
type item struct {
	file, name  string
	first, last int
}

func (it item) String() string { return it.file + "#" + it.name }

// A rustRepo takes its symbols from rustc's syntax tree of every file, and its calls
// from the MIR of the code that the default features compile.
type rustRepo struct {
	repo
	out       rows
	functions []item
}

func rustc(r repo, files []string) string {
	rust := rustRepo{repo: r}
	for _, file := range files {
		dump := r.run("rustc", "--edition=2021", "-Zparse-crate-root-only", "-Zunpretty=ast-tree", file)
		rust.declare(parseDump(dump, " "), file, "")
	}
	built := must.Get(os.MkdirTemp("", "crates"))
	defer os.RemoveAll(built)
	options := strings.Fields("--edition=2021 --crate-type=lib -Awarnings --emit=mir,metadata -Zmir-include-spans=on -Ztrim-diagnostic-paths=no -Cdebug-assertions")
	options = append(options, "--out-dir", built, "-L", built)
	for _, c := range crates[r.name()] {
		args := append(slices.Clone(options), "--crate-name", c.name, c.dir+"/lib.rs")
		for feature := range strings.FieldsSeq(c.features) {
			args = append(args, "--cfg", fmt.Sprintf("feature=%q", feature))
		}
		r.run("rustc", args...)
		rust.connect(c, string(must.Get(os.ReadFile(filepath.Join(built, c.name+".mir")))))
		options = append(options, "--extern", c.name)
	}
	return rust.out.String()
}

var (
	identifier = regexp.MustCompile(`^(?:ident: )?(?:r#)?(\w+)#0$`)
	lineSpan   = regexp.MustCompile(`:(\d+):\d+: (\d+):\d+`)
)

// ownName returns the first identifier that is a child of the node, or of one of its children.
func ownName(n *node) string {
	for _, parent := range append([]*node{n}, n.children...) {
		for _, c := range parent.children {
			if name := identifier.FindStringSubmatch(c.text); name != nil {
				return name[1]
			}
		}
	}
	return ""
}

// declare adds the items under a node. The prefix "*." stands for a type with no name, such as a slice.
func (r *rustRepo) declare(parent *node, file, prefix string) {
	add := func(kind, name string) {
		if rest, unowned := strings.CutPrefix(name, "*."); unowned {
			kind, name = "unowned", rest
		}
		r.out.add(kind, file+"#"+name)
	}
	for n := range parent.outermost("Item {", "Variant {", "FieldDef {") {
		if n.text != "Item {" {
			if name := ownName(n); name != "" {
				add("symbol", prefix+name)
				for field := range n.outermost("FieldDef {") {
					add("optional", prefix+name+"."+ownName(field))
				}
			}
			continue
		}
		kind := n.child("kind: ")
		name := prefix + ownName(kind)
		switch strings.Trim(n.value("kind: "), "(") {
		case "Mod", "ForeignMod":
			add("optional", name)
			r.declare(kind, file, prefix)
		case "Impl":
			r.declare(kind.child("Impl").child("items"), file, typeName(kind.child("Impl").child("self_ty"))+".")
		case "Struct", "Enum", "Union", "Trait":
			add("symbol", name)
			r.declare(kind, file, name+".")
		case "Fn":
			lines := lineSpan.FindStringSubmatch(n.value("span: "))
			r.functions = append(r.functions, item{file, name, must.Get(strconv.Atoi(lines[1])), must.Get(strconv.Atoi(lines[2]))})
			add("symbol", name)
			add("function", name)
		case "Const", "Static", "TyAlias", "Type", "MacroDef":
			add("symbol", name)
		}
	}
}

func typeName(ty *node) string {
	if ref := ty.child("kind: Ref"); ref.text != "" {
		return typeName(ref.child("MutTy").child("ty: "))
	}
	name := "*"
	for segment := range ty.child("kind: Path").outermost("PathSegment") {
		name = ownName(segment)
	}
	return name
}

var (
	returnPlace = regexp.MustCompile(`// return place in scope 0 at ([^:]+):(\d+):`)
	mirCall     = regexp.MustCompile(`^\s+\S.*? = (.+?[\w>])\((?:(?:move|copy|const) .*)?\) -> (?:\[|unwind|bb).*// (?:in )?scope \d+ at (\S+):(\d+):\d+: (\d+):`)
)

// connect adds the calls that are written in a function: none that an operator, a loop
// or the body of a macro makes.
func (r *rustRepo) connect(c crate, mir string) {
	sources := map[string][]string{}
	for line := range strings.Lines(mir) {
		if place := returnPlace.FindStringSubmatch(line); place != nil {
			if caller, ok := r.functionAt(place[1], place[2]); ok {
				r.out.add("caller", caller.String())
			}
		}
		call := mirCall.FindStringSubmatch(line)
		if call == nil {
			continue
		}
		caller, ok := r.functionAt(call[2], call[3])
		if !ok {
			continue
		}
		if sources[caller.file] == nil {
			sources[caller.file] = strings.Split(string(must.Get(os.ReadFile(filepath.Join(r.dir(), caller.file)))), "\n")
		}
		text := strings.Join(sources[caller.file][must.Get(strconv.Atoi(call[3]))-1:must.Get(strconv.Atoi(call[4]))], "\n")
		callee, ok := r.callee(c, call[1])
		if name := callee.name[strings.LastIndex(callee.name, ".")+1:]; ok && (strings.Contains(text, name+"(") || strings.Contains(text, name+"::<")) {
			r.out.add("call", caller.String()+" -> "+callee.String())
		}
	}
}

func (r *rustRepo) functionAt(file, line string) (item, bool) {
	n := must.Get(strconv.Atoi(line))
	for _, f := range r.functions {
		if f.file == filepath.Clean(file) && f.first <= n && n <= f.last && !strings.HasPrefix(f.name, "*.") {
			return f, true
		}
	}
	return item{}, false
}

var (
	typeArguments = regexp.MustCompile(`(\w|::)<[^<>]*>`)
	traitMethod   = regexp.MustCompile(`^<(?:&(?:mut )?)*(.+) as ([\w:]+)>::(\w+)$`)
	primitive     = regexp.MustCompile(`^(?:[uif](?:\d+|size)|str|char|bool)$`)
	distantImpl   = regexp.MustCompile(`<impl (?:[\w:]*::)?(\w+)>`)
)

// callee finds the function that a path of the MIR names. A trait's method is the
// type's own if the type has one.
func (r *rustRepo) callee(c crate, path string) (item, bool) {
	for before := ""; before != path; {
		before = path
		path = distantImpl.ReplaceAllString(strings.ReplaceAll(path, "->", ""), "$1")
		path = typeArguments.ReplaceAllStringFunc(path, func(match string) string {
			if strings.HasPrefix(match, "::<impl") {
				return match
			}
			head, _, _ := strings.Cut(match, "<")
			return strings.TrimSuffix(head, "::")
		})
	}
	method := traitMethod.FindStringSubmatch(path)
	if method == nil {
		return r.named(c, path)
	}
	isParameter := len(method[1]) == 1
	if own, ok := r.named(c, method[1]+"::"+method[3]); ok && strings.Contains(own.name, ".") && !isParameter {
		return own, true
	}
	return r.named(c, method[2]+"::"+method[3])
}

// named returns the function of that name whose file has most of the path's modules.
func (r *rustRepo) named(c crate, path string) (item, bool) {
	parts := strings.Split(path, "::")
	if i := slices.IndexFunc(crates[r.name()], func(other crate) bool { return other.name == parts[0] && other != c }); i >= 0 {
		c = crates[r.name()][i]
	} else if slices.Contains([]string{"std", "core", "alloc"}, parts[0]) {
		return item{}, false
	}
	name := parts[len(parts)-1]
	if owner := parts[max(0, len(parts)-2)]; len(parts) > 1 && (owner != strings.ToLower(owner) || len(parts) == 2 && primitive.MatchString(owner)) {
		name = owner + "." + name
	}
	candidates := slices.DeleteFunc(slices.Clone(r.functions), func(f item) bool { return f.name != name || !strings.HasPrefix(f.file, c.dir+"/") })
	if len(candidates) == 0 {
		return item{}, false
	}
	fit := func(f item) (score int) {
		for module := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(f.file, c.dir+"/"), ".rs"), "/") {
			if slices.Contains(parts, module) {
				score += 2
			} else if module != "mod" && module != "lib" {
				score--
			}
		}
		return score
	}
	return slices.MaxFunc(candidates, func(a, b item) int { return cmp.Compare(fit(a), fit(b)) }), true
}
