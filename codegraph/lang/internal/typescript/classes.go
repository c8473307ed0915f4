package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// classIDs are the shapes of a class and of its instances.
type classIDs struct{ class, instance facts.ID }

func (x *extractor) class(n node) classIDs {
	ids, known := x.classes[n.Index()]
	if !known {
		ids = classIDs{x.Reserve(), x.Reserve()}
		x.classes[n.Index()] = ids
		x.pending = append(x.pending, func() { x.describeClass(n, ids) })
	}
	return ids
}

func (x *extractor) describeClass(n node, ids classIDs) {
	class := facts.Spec{Op: facts.Shape, N: facts.ClassShape, A: x.baseClass(n)}
	instance := facts.Spec{Op: facts.Shape, N: facts.InstanceShape, A: x.baseInstance(n)}
	addConstructor := func(spec facts.Spec) {
		spec.A, spec.B = ids.instance, x.tuple(x.typeParameters(n))
		class.List = append(class.List, x.member(facts.ConstructMember, x.Add(spec)))
	}
	hasConstructor, prev := false, n.None()
	for member := range n.Field("body").Children() {
		name := keyName(member.Field("name"))
		// Callers see a method's overloads, and not its implementation.
		hidden := member.Kind() == "method_definition" && prev.Kind() == "method_signature" && keyName(prev.Field("name")) == name
		switch prev = member; {
		case name == "constructor":
			if hasConstructor = true; !hidden {
				addConstructor(x.parameters(member))
			}
			instance.List = x.constructorFields(member, instance.List)
		case member.Kind() == "index_signature":
			instance.B = x.typeOf(member.Field("type"))
		case name == "" || hidden:
		case isStatic(member):
			class.List = append(class.List, x.classMember(name, member))
		default:
			instance.List = append(instance.List, x.classMember(name, member))
		}
	}
	if !hasConstructor {
		addConstructor(facts.Spec{Op: facts.Func})
	}
	x.Set(ids.class, class)
	x.Set(ids.instance, instance)
}

func (x *extractor) classMember(name string, member node) facts.ID {
	spec := facts.Spec{Op: facts.Decl, Name: name, N: uint32(x.symbolAt[member.Index()])}
	if member.Kind() == "public_field_definition" {
		spec.A = x.patternValue(member.Field("name"))
		spec.B = x.member(x.classOf[member.Index()], 0)
	} else {
		spec.A = x.methodValue(member)
	}
	return x.Add(spec)
}

// constructorFields appends the fields that a constructor declares: by its
// parameters, and by assignments to fields that have no type of their own.
func (x *extractor) constructorFields(constructor node, fields []facts.ID) []facts.ID {
	for parameter := range constructor.Field("parameters").Children() {
		if parameter.Child("accessibility_modifier").Exists() || parameter.HasToken("readonly") {
			fields = append(fields, x.member(parameter.Field("pattern").Text(), x.parameterValue(parameter)))
		}
	}
	var untyped map[string]bool
	for statement := range constructor.Field("body").Children() {
		targets, value := assignment(statement.First())
		if len(targets) == 0 || targets[0].Field("object").Kind() != "this" {
			continue
		}
		if untyped == nil {
			untyped = untypedMembers(constructor.Parent())
		}
		name := targets[0].Field("property").Text()
		if isUntyped, declared := untyped[name]; name != "" && (isUntyped || !declared && x.dialect == javaScript) {
			fields = append(fields, x.member(name, x.value(value)))
		}
	}
	return fields
}

// untypedMembers tells for each member whether it is a bare field.
func untypedMembers(body node) map[string]bool {
	untyped := map[string]bool{}
	for member := range body.Children() {
		untyped[keyName(member.Field("name"))] = member.Kind() == "public_field_definition" &&
			!member.Field("type").Exists() && !member.Field("value").Exists()
	}
	return untyped
}

func extendsClause(class node) node { return class.Child("class_heritage").Child("extends_clause") }

func (x *extractor) baseClass(class node) facts.ID {
	return x.value(extendsClause(class).Field("value"))
}

func (x *extractor) baseInstance(class node) facts.ID {
	base := x.baseClass(class)
	if base == 0 {
		return 0
	}
	return x.Add(facts.Spec{Op: facts.Construct, A: base, B: x.tuple(x.typeArguments(extendsClause(class)))})
}

// receiverOf returns the function or member that decides what `this` is at n.
func receiverOf(n node) node {
	for n = n.Parent(); n.Exists(); n = n.Parent() {
		if isFunction(n) && n.Kind() != "arrow_function" && n.Parent().Kind() != "public_field_definition" || n.Parent().Kind() == "class_body" {
			break
		}
	}
	return n
}

// holderOf returns the class body, object or assignment that a function is in.
func holderOf(function node) node {
	if function.Parent().Is("pair") {
		return function.Parent().Parent()
	}
	return function.Parent()
}

func (x *extractor) this(n node) facts.ID {
	receiver := receiverOf(n)
	if first := receiver.Field("parameters").First(); first.Field("pattern").Kind() == "this" {
		return x.typeOf(first.Field("type"))
	}
	switch holder := holderOf(receiver); holder.Kind() {
	case "class_body":
		if isStatic(receiver) {
			return x.class(holder.Parent()).class
		}
		return x.unary(facts.Self, x.class(holder.Parent()).instance)
	case "object":
		if isModuleExports(holder.Parent().Field("left")) {
			return x.Root
		}
		if holder.Parent().Kind() == "variable_declarator" {
			return x.value(holder.Parent().Field("name"))
		}
		return x.value(x.thisObject(n))
	case "assignment_expression":
		if x.dialect != javaScript {
			return 0
		}
		if owner := prototypeOwner(holder.Field("left")); owner.Exists() {
			return x.unary(facts.Construct, x.value(owner))
		}
		return x.value(holder.Field("left").Field("object"))
	}
	if name := receiver.Field("name"); receiver.Kind() == "function_declaration" && x.assigned[name.Text()].prototype != nil {
		return x.unary(facts.Construct, x.reference(name, asValue))
	}
	return 0
}

func (x *extractor) super(n node) facts.ID {
	receiver := receiverOf(n)
	if class := receiver.Parent().Parent(); isStatic(receiver) || n.Role() == "function" {
		return x.baseClass(class)
	}
	return x.baseInstance(receiver.Parent().Parent())
}

func (x *extractor) thisType(n node) facts.ID {
	switch body := n.Closest("class_body", "interface_body"); body.Kind() {
	case "class_body":
		return x.unary(facts.Self, x.class(body.Parent()).instance)
	case "interface_body":
		return x.unary(facts.Self, x.interfaceType(body.Parent()))
	}
	return 0
}
