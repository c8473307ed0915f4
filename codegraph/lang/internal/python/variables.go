package python

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// A tracked variable is one of the module or of a class, with all that is done
// to it on import. It is a Part unless it is a symbol: a class's attribute, or
// an imported variable that this module changes.
type tracked struct {
	name    string
	symbol  facts.SymbolID
	changes []change // none past maxShared
}

// A change is a statement that sets or alters a variable.
type change struct {
	statement node
	target    node   // the name, if the statement assigns to just that
	position  int    // among the names that the statement assigns
	guards    []node // the conditions and else clauses that lead to it
	whole     node   // the loop, try, with or match around it, all of which counts
}

// code returns all that decides what a change does.
func (c change) code() []node {
	code := slices.DeleteFunc(slices.Clone(c.guards), isElse)
	if c.whole.Exists() {
		return append(code, c.whole)
	}
	return append(code, c.statement)
}

func isElse(guard node) bool { return guard.Kind() == "else_clause" }

// maxShared bounds the nodes that a file's changes cover beyond its own count,
// since thousands of variables may share one statement or one condition.
const maxShared = 500_000

// A tracker finds the tracked variables of a file.
type tracker struct {
	*outline
	variables []*tracked
	named     map[string]*tracked
	left      int // of maxShared
}

// A place is where a statement stands.
type place struct {
	owner  string // the class, with a dot
	guards []node
	whole  node
	script bool // under `if __name__ == "__main__"`, which no importer runs
}

func track(o *outline) *tracker {
	t := &tracker{outline: o, named: map[string]*tracked{}, left: o.tree.Len() + maxShared}
	for root := range o.tree.Roots() {
		t.visit(root, place{whole: root.None()})
	}
	if t.left < 0 {
		for _, v := range t.variables {
			v.changes = v.changes[:0]
		}
		t.variables = slices.DeleteFunc(t.variables, func(v *tracked) bool { return v.symbol == 0 })
	}
	return t
}

func (t *tracker) visit(n node, at place) {
	switch kind := n.Kind(); kind {
	case "class_definition":
		if len(at.owner) < maxName {
			t.visit(n.Field("body"), place{owner: at.owner + n.Field("name").Text() + ".", whole: n.None()})
		}
	case "if_statement":
		t.branches(n, at)
	case "expression_statement", "delete_statement":
		t.simple(n, at)
	case "for_statement", "while_statement", "try_statement", "with_statement", "match_statement":
		if !at.whole.Exists() {
			at.whole = n
		}
		fallthrough
	default:
		if holdsStatements(kind) {
			for child := range n.Children() {
				t.visit(child, at)
			}
		}
	}
}

func (t *tracker) branches(n node, at place) {
	isScript := strings.HasPrefix(strings.Join(strings.Fields(unwrap(n.Field("condition")).Text()), ""), "__name__==")
	at.guards = slices.Clone(at.guards)
	for clause := range n.Children() {
		inside, body := at, clause
		switch {
		case clause.Role() == "condition":
			at.guards = appendGuard(at, clause)
			continue
		case clause.Kind() == "elif_clause":
			at.guards = appendGuard(at, clause.Field("condition"))
			inside, body = at, clause.Field("consequence")
		case isElse(clause):
			inside.guards = appendGuard(at, clause)
		case isScript:
			inside.script = true
		}
		t.visit(body, inside)
	}
}

func appendGuard(at place, guard node) []node {
	if at.whole.Exists() {
		return at.guards
	}
	return append(at.guards, guard)
}

// simple finds what one statement assigns to or alters.
func (t *tracker) simple(statement node, at place) {
	position := 0
	var target func(n node)
	target = func(n node) {
		switch n = unwrap(n); n.Kind() {
		case "identifier":
			t.record(t.variable(at.owner+n.Text()), change{statement: statement, target: n, position: position}, at)
			position++
		case "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern":
			for child := range n.Children() {
				target(child)
			}
		default:
			t.alter(n, statement, at, false)
		}
	}
	for a := statement.First(); a.Kind() == "assignment" && (at.owner == "" || a.Field("right").Exists()); a = a.Field("right") {
		target(a.Field("left"))
	}
	for i := statement.Index(); i < statement.After(); i++ {
		switch n := t.tree.At(i); {
		case n.Kind() == "lambda":
			i = n.After() - 1
		case n.Kind() == "augmented_assignment":
			t.alter(n.Field("left"), statement, at, true)
		case n.Kind() == "call":
			t.call(n, statement, at)
		case statement.Kind() == "delete_statement" && n.Is("subscript", "attribute") && n.Role() == "":
			t.alter(n, statement, at, false)
		}
	}
}

// call counts a method whose result is thrown away, since it is called for what
// it does, and one of a collection's that is known to alter it.
func (t *tracker) call(n, statement node, at place) {
	function := unwrap(n.Field("function"))
	discarded := context(n).Parent() == statement
	switch function.Field("attribute").Text() {
	case "":
		if function.Text() == "setattr" || function.Text() == "delattr" {
			t.alter(n.Field("arguments").First(), statement, at, false)
		}
	case "append", "extend", "insert", "remove", "pop", "popitem", "clear", "update", "setdefault", "add", "discard", "sort", "reverse":
		t.alter(function.Field("object"), statement, at, true)
	case "debug", "info", "warning", "error", "exception", "critical", "log", "get", "count", "index", "copy":
	default:
		if discarded {
			t.alter(function.Field("object"), statement, at, false)
		}
	}
}

// alter records a change to what x.a[i].b() starts with. With collection, that
// may be a variable of another module, as it may if it is x[i].
func (t *tracker) alter(target, statement node, at place, collection bool) {
	var names []string
	direct := true
	for target = unwrap(target); target.Kind() != "identifier"; target = unwrap(target.First()) {
		switch target.Kind() {
		case "attribute":
			names, direct = append(names, target.Field("attribute").Text()), false
		case "subscript", "call":
			names, collection = names[:0], collection || target.Kind() == "subscript"
		default:
			return
		}
	}
	if at.script {
		return
	}
	name := target.Text()
	if at.owner != "" && t.named[at.owner+name] != nil {
		name = at.owner + name
	}
	for i := len(names) - 1; i >= 0 && t.named[name] == nil && t.byName[name] != 0; i-- { // through classes
		name += "." + names[i]
	}
	if t.named[name] != nil || collection && direct && t.byName[name] == 0 {
		t.record(t.variable(name), change{statement: statement, target: statement.None()}, at)
	}
}

func (t *tracker) variable(name string) *tracked {
	if t.named[name] == nil {
		t.named[name] = &tracked{name: strings.Clone(name), symbol: t.byName[name]}
		t.variables = append(t.variables, t.named[name])
	}
	return t.named[name]
}

func (t *tracker) record(v *tracked, c change, at place) {
	c.guards, c.whole = at.guards, at.whole
	if last := len(v.changes) - 1; t.left < 0 || last >= 0 && !c.target.Exists() && v.changes[last].statement == c.statement {
		return
	}
	v.changes = append(v.changes, c)
	for _, n := range c.code() {
		t.left -= n.After() - n.Index()
	}
}
