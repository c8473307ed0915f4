package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// moduleShape collects the exports of a file or a namespace.
type moduleShape struct{ members, stars []facts.ID }

func (m *moduleShape) add(member facts.ID) { m.members = append(m.members, member) }

func (x *extractor) moduleSpec(m *moduleShape) facts.Spec {
	return facts.Spec{Op: facts.Shape, N: facts.ModuleShape, List: facts.Distinct(m.members), A: x.combine(facts.Intersection, m.stars...)}
}

func (x *extractor) fileShape() facts.ID {
	x.Root = x.Reserve()
	m := &moduleShape{}
	for root := range x.tree.Roots() {
		for statement := range root.Children() {
			switch statement.Kind() {
			case "export_statement":
				x.export(m, statement)
			case "expression_statement":
				x.exportAssigned(m, statement.First())
			}
		}
	}
	x.exportUnparsed(m)
	x.Set(x.Root, x.moduleSpec(m))
	return x.Root
}

// exportUnparsed keeps calls to a declaration resolved while it has an error.
func (x *extractor) exportUnparsed(m *moduleShape) {
	for i, s := range x.symbols {
		if p := s.parts[0]; !p.decl.Exists() && lex(p.whole.Text(), nil).text(0) == "export" {
			x.markExported(facts.SymbolID(i + 1))
			m.add(x.Add(facts.Spec{Op: facts.Decl, Name: s.Name, N: uint32(i + 1)}))
		}
	}
}

func (x *extractor) export(m *moduleShape, statement node) {
	source, value := statement.Field("source"), statement.Field("value")
	switch declaration := statement.Field("declaration"); {
	case declaration.Exists():
		declaredNames(declaration, func(name node) {
			id := x.exportedName(name)
			if statement.HasToken("default") {
				id = x.alias("default", id)
			}
			m.add(id)
		})
	case value.Exists():
		m.add(x.exported("default", value, value))
	case statement.HasToken("="):
		m.add(x.exported(facts.WholeExport, statement.Last(), statement.Last()))
	case statement.HasToken("*"):
		m.stars = append(m.stars, x.source(source))
	case statement.Child("namespace_export").Exists():
		m.add(x.alias(keyName(lastChild(statement.Child("namespace_export"))), x.source(source)))
	}
	for specifier := range statement.Child("export_clause").Children() {
		name, as := specifier.Field("name"), keyName(lastChild(specifier))
		if source.Exists() {
			m.add(x.alias(as, x.access(x.source(source), keyName(name))))
		} else {
			m.add(x.alias(as, x.exportedName(name)))
		}
	}
}

// lastChild is Last for a name that the grammar may take for a keyword.
func lastChild(n node) node {
	last := n.None()
	for child := range n.All() {
		if !isComment(child) {
			last = child
		}
	}
	return last
}

// exportedName returns what a name means in the file or namespace around it.
func (x *extractor) exportedName(name node) facts.ID {
	b := x.bindings[scopedName{blockScope(name).Index(), name.Text()}]
	if b == nil {
		return x.reference(name, asEither)
	}
	x.markExported(x.symbolOf(b))
	return x.bound(b)
}

// exported describes a value that is exported under a name. The symbol, if it
// is one, is the one that decl declares.
func (x *extractor) exported(name string, decl, value node) facts.ID {
	switch {
	case value.IsLeaf() && isName(value):
		return x.alias(name, x.exportedName(value))
	case isName(value) || isRequired(value):
		return x.alias(name, x.value(value))
	}
	symbol := x.symbolAt[decl.Index()]
	x.markExported(symbol)
	spec := facts.Spec{Op: facts.Decl, Name: name, A: x.value(value), N: uint32(symbol)}
	if isClass(value) {
		spec.B = x.generic(value, x.class(value).instance)
	}
	return x.Add(spec)
}

func (x *extractor) alias(name string, of facts.ID) facts.ID {
	return x.Add(facts.Spec{Op: facts.Alias, Name: name, A: of})
}

// declaredNames calls visit with each name that a statement declares.
func declaredNames(n node, visit func(name node)) {
	switch n = declaredBy(n); n.Kind() {
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.Children() {
			boundNames(declarator.Field("name"), visit)
		}
	case "import_alias":
		visit(n.First())
	default:
		if name := n.Field("name").FirstToken(); name.Is("identifier", "type_identifier") {
			visit(name)
		}
	}
}

// namespace describes what the first name of `namespace A.B {…}` stands for.
func (x *extractor) namespace(name node) facts.ID {
	var inner []string
	decl := name.Parent()
	for ; !isNamespace(decl) && decl.Exists(); decl = decl.Parent() {
		inner = append(inner, decl.Field("property").Text())
	}
	m := &moduleShape{}
	for statement := range decl.Field("body").Children() {
		if statement.Kind() == "export_statement" {
			x.export(m, statement)
		} else { // `declare namespace` exports these too
			declaredNames(statement, func(name node) { m.add(x.exportedName(name)) })
		}
	}
	for i := len(inner) - 1; i >= 0; i-- {
		m = &moduleShape{members: []facts.ID{x.member(inner[i], x.Add(x.moduleSpec(m)))}}
	}
	return x.Add(x.moduleSpec(m))
}

func (x *extractor) imported(decl node) facts.ID {
	statement := decl.Closest("import_statement")
	switch decl.Kind() {
	case "import_alias":
		return x.value(decl.Last())
	case "import_require_clause":
		return x.whole(x.source(decl.Field("source")))
	case "namespace_import":
		return x.source(statement.Field("source"))
	case "import_clause":
		return x.access(x.source(statement.Field("source")), "default")
	}
	return x.access(x.source(statement.Field("source")), keyName(decl.Field("name")))
}

// whole describes what `require` gives for a module.
func (x *extractor) whole(module facts.ID) facts.ID { return x.access(module, facts.WholeExport) }

func (x *extractor) module(specifier string) facts.ID {
	return x.Add(facts.Spec{Op: facts.Module, N: x.AddImport(specifier)})
}

// source describes the module that a literal names. Any other expression is an
// import that is computed at run time.
func (x *extractor) source(literal node) facts.ID {
	switch kind := literal.Kind(); {
	case kind == "string", kind == "template_string" && !literal.Child("template_substitution").Exists():
		return x.module(unquote(literal.Text()))
	case literal.Exists():
		x.AddImport("")
	}
	return 0
}

// loaded describes the module that `import(…)` or `require(…)` names.
func (x *extractor) loaded(call node) facts.ID { return x.source(call.Field("arguments").First()) }

// isRequire accepts a top-level `require` too, which createRequire makes.
func (x *extractor) isRequire(callee node) bool {
	if callee.Text() != "require" {
		return false
	}
	b := x.lookup(callee, asValue)
	return b == nil || !b.scope.Exists() && b.names[0].Parent().Kind() != "function_declaration"
}
