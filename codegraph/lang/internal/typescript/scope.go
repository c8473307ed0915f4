package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// meaning says whether a name stands for a value, a type, or both.
type meaning uint8

const (
	asValue meaning = 1 << iota
	asType
	asEither = asValue | asType
)

// scopedName is a name in the scope of one node. The file's scope is 0.
type scopedName struct {
	scope int
	name  string
}

// binding is all that one scope declares under one name.
type binding struct {
	scope      node
	names      []node // the identifier of each declaration
	meaning    meaning
	narrowings []narrowing

	id      facts.ID
	visited bool
}

// scopes knows what each name of a file is bound to.
type scopes struct {
	*outline
	bindings map[scopedName]*binding
	isScope  []bool // by node index
}

func newScopes(o *outline) *scopes {
	s := &scopes{o, make(map[scopedName]*binding, o.tree.Len()/24), make([]bool, o.tree.Len())}
	var tests []node
	for i := 1; i < s.tree.Len(); i++ {
		n := s.tree.At(i)
		if n.IsLeaf() {
			continue
		}
		if s.declareIn(n); testedName(n).Exists() {
			tests = append(tests, n)
		}
	}
	for _, test := range tests {
		s.narrowBy(test)
	}
	s.findMinor()
	s.findLater()
	s.shareLater()
	return s
}

func (s *scopes) declareIn(n node) {
	switch n.Kind() {
	case "variable_declarator":
		s.declarePattern(s.variableScope(n.Parent()), n.Field("name"))
	case "required_parameter", "optional_parameter":
		if function := n.Parent().Parent(); isFunction(function) {
			s.declarePattern(function, n.Field("pattern"))
		}
	case "arrow_function", "catch_clause":
		s.declarePattern(n, n.Field("parameter"))
	case "for_in_statement":
		if kind := n.Field("kind"); kind.Token() == "var" {
			s.declarePattern(functionScope(n), n.Field("left"))
		} else if kind.Exists() {
			s.declarePattern(n, n.Field("left"))
		}
	case "assignment_expression":
		if n.HasToken("using") {
			s.declarePattern(blockScope(n), n.Field("left"))
		}
	case "function_declaration", "generator_function_declaration", "function_signature":
		s.declare(blockScope(n), n.Field("name"), asValue)
	case "class_declaration", "abstract_class_declaration", "enum_declaration":
		s.declare(blockScope(n), n.Field("name"), asEither)
	case "interface_declaration", "type_alias_declaration":
		s.declare(blockScope(n), n.Field("name"), asType)
	case "internal_module", "module":
		if name := n.Field("name").FirstToken(); name.Kind() == "identifier" {
			s.declare(blockScope(n), name, asEither)
		}
	case "function_expression", "generator_function":
		s.declare(n, n.Field("name"), asValue)
	case "class":
		s.declare(n, n.Field("name"), asEither)
	case "labeled_statement":
		s.declare(n.None(), s.reactiveName(n), asValue)
	case "type_parameter":
		s.declare(n.Parent().Parent(), n.Field("name"), asType)
	case "import_clause", "namespace_import", "import_require_clause", "import_alias":
		s.declare(blockScope(n), n.Child("identifier"), asEither)
	case "import_specifier":
		s.declare(blockScope(n), n.Last(), asEither)
	}
}

func (s *scopes) declarePattern(scope, pattern node) {
	boundNames(pattern, func(name node) { s.declare(scope, name, asValue) })
}

func (s *scopes) declare(scope, name node, m meaning) {
	if !name.Exists() {
		return
	}
	key := scopedName{scope.Index(), name.Text()}
	b := s.bindings[key]
	if b == nil {
		b = &binding{scope: scope}
		s.bindings[key], s.isScope[key.scope] = b, true
	} else if s.format != "" && isSameImport(b.names[0], name) {
		return
	}
	b.names, b.meaning = append(b.names, name), b.meaning|m
}

func (s *scopes) variableScope(list node) node {
	if list.Kind() == "variable_declaration" {
		return functionScope(list)
	}
	return blockScope(list)
}

// blockScope returns the block that holds n, or the absent node for the file.
func blockScope(n node) node {
	return n.Parent().Closest("statement_block", "switch_body", "for_statement")
}

// functionScope returns the block to which a `var` at n is hoisted.
func functionScope(n node) node {
	for n = blockScope(n); n.Exists(); n = blockScope(n) {
		if parent := n.Parent(); isFunction(parent) || isNamespace(parent) || parent.Kind() == "class_static_block" {
			break
		}
	}
	return n
}

func isNamespace(n node) bool { return n.Is("internal_module", "module") }

// lookup returns what a name means where it stands, or nil for a global.
func (s *scopes) lookup(name node, m meaning) *binding {
	text := name.Text()
	for scope := name.Parent(); ; scope = scope.Parent() {
		if s.isScope[scope.Index()] {
			if b := s.bindings[scopedName{scope.Index(), text}]; b != nil && b.meaning&m != 0 {
				return b
			}
		}
		if !scope.Exists() {
			return s.storeOf(text)
		}
	}
}

// reference returns the node for a name where it stands.
func (x *extractor) reference(name node, m meaning) facts.ID {
	if b := x.lookup(name, m); b != nil {
		return x.bound(b)
	}
	if name.Text() == "exports" {
		return x.Root
	}
	if specifier, ok := importedType(name.Text()); ok {
		return x.module(specifier)
	}
	return x.Add(facts.Spec{Op: facts.Global, Name: name.Text()})
}

// bound returns the node for a binding: an Alias for an import, a Decl for what
// other code can name or what may refer to itself, and else just its value.
func (x *extractor) bound(b *binding) facts.ID {
	if b.visited {
		return b.id
	}
	b.visited = true
	switch first := b.names[0]; {
	case first.Parent().Kind() == "type_parameter":
		b.id = x.typeParameter(first.Parent())
	case b.isImport():
		b.id = x.Add(facts.Spec{Op: facts.Alias, Name: first.Text(), A: x.declaredValue(first)})
	case b.meaning&asType != 0 || x.symbolOf(b) != 0 || !b.scope.Exists() || isNamespace(b.scope.Parent()):
		b.id = x.Reserve()
		x.pending = append(x.pending, func() {
			x.Set(b.id, facts.Spec{Op: facts.Decl, Name: first.Text(), A: x.boundValue(b), B: x.boundType(b), N: uint32(x.symbolOf(b))})
		})
	default:
		b.id = x.boundValue(b)
	}
	return b.id
}

func (x *extractor) symbolOf(b *binding) facts.SymbolID {
	if !b.scope.Exists() {
		return x.byName[b.names[0].Text()]
	}
	if b.scope == b.names[0].Parent() && b.names[0].Role() == "name" { // `module.exports = class A {…}`
		return x.symbolAt[b.scope.Index()]
	}
	return 0
}

// isImport reports whether b is only another file's declaration, renamed.
func (b *binding) isImport() bool {
	if len(b.names) > 1 {
		return false
	}
	parent := b.names[0].Parent()
	for parent.Is("pair_pattern", "object_pattern") {
		parent = parent.Parent()
	}
	switch parent.Kind() {
	case "import_clause", "namespace_import", "import_require_clause", "import_alias", "import_specifier":
		return true
	case "variable_declarator":
		value := unwrap(parent.Field("value"))
		return isRequired(value) || value.Kind() == "await_expression" && value.First().Field("function").Kind() == "import"
	}
	return false
}

func (x *extractor) boundValue(b *binding) facts.ID {
	var parts []facts.ID
	overloaded := false
	for _, name := range b.names {
		// Callers see a function's overloads, and not its implementation.
		if kind := name.Parent().Kind(); kind != "function_declaration" || !overloaded {
			overloaded = overloaded || kind == "function_signature"
			parts = append(parts, x.declaredValue(name))
		}
	}
	if !b.scope.Exists() {
		parts = append(parts, x.assignedShape(b.names[0].Text()))
	}
	return x.combine(facts.Intersection, parts...)
}

func (x *extractor) boundType(b *binding) facts.ID {
	var parts []facts.ID
	for _, name := range b.names {
		switch decl := name.Parent(); {
		case isClass(decl):
			parts = append(parts, x.generic(decl, x.class(decl).instance))
		case decl.Kind() == "interface_declaration":
			parts = append(parts, x.generic(decl, x.interfaceType(decl)))
		case decl.Kind() == "type_alias_declaration":
			parts = append(parts, x.generic(decl, x.typeOf(decl.Field("value"))))
		case decl.Kind() == "enum_declaration":
			parts = append(parts, x.primitive())
		}
	}
	return x.combine(facts.Intersection, parts...)
}

// declaredValue returns the value that one declaration gives a name.
func (x *extractor) declaredValue(name node) facts.ID {
	switch decl := name.Parent(); decl.Kind() {
	case "function_declaration", "generator_function_declaration", "function_signature",
		"function_expression", "generator_function", "class_declaration", "abstract_class_declaration", "class":
		return x.value(decl)
	case "internal_module", "module", "nested_identifier":
		return x.namespace(name)
	case "import_clause", "namespace_import", "import_require_clause", "import_alias", "import_specifier":
		return x.imported(decl)
	}
	return x.patternValue(name)
}
