; Namespaces and usings

(namespace_declaration name: (_) @name body: (_) @body) @namespace
(file_scoped_namespace_declaration name: (_) @name) @namespace
(using_directive name: (_) @name (_) @value .) @import
(using_directive !name (_) @value) @import @glob
(using_directive "global") @exported @absolute
(compilation_unit (using_directive) @absolute)
(extern_alias_directive) @plain

; Types. A record's parameters are its properties.

(class_declaration name: (_) @name body: (_) @body) @definition.class
(struct_declaration name: (_) @name body: (_) @body) @definition.class
(record_declaration name: (_) @name [(declaration_list) ";"] @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name (base_list)? @plain body: (_) @body) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
(base_list [(identifier) @base (qualified_name) @base (generic_name) @base (primary_constructor_base_type type: (_) @base)]+) @inherit
(type_parameter name: (_) @name) @typeparameter
(type_parameter_constraints_clause (identifier) @name (type_parameter_constraint type: (_) @type)*) @typeparameter
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.variable @exported))

; Members

(method_declaration returns: (_) @type name: (_) @name
  parameters: (parameter_list . (parameter (modifier) @_this type: (_) @extends (#any-of? @_this "this"))) body: (_)? @body) @definition.function
(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @definition.function
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name body: (_)? @body) @definition.constructor
(destructor_declaration "~" @name name: (_) @name body: (_)? @body) @definition.function
(operator_declaration type: (_) @type "operator" @name operator: _ @name body: (_)? @body) @definition.function
(conversion_operator_declaration "operator" @name type: (_) @type body: (_)? @body) @definition.function
(indexer_declaration type: (_) @type "this" @name [(accessor_list) (arrow_expression_clause)] @body) @definition.function
(property_declaration type: (_) @type name: (_) @name accessors: (_ (accessor_declaration "get" body: (_) @value)) @body) @definition.variable
(property_declaration type: (_) @type name: (_) @name accessors: (_)? @body value: (_)? @value) @definition.variable
(event_declaration type: (_) @type name: (_) @name accessors: (_)? @body) @definition.variable
(field_declaration (modifier "const") (variable_declaration type: (_) @type
  (variable_declarator name: (_) @name (_)? @value))) @definition.constant
[(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value)))
 (event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name (_)? @value)))] @definition.variable
(enum_member_declaration name: (_) @name value: (_)? @value) @definition.case @exported @counted
(constructor_declaration (modifier "static") body: (_) @initializer)

(_ (modifier ["public" "protected"])) @exported
(interface_declaration body: (_ (_) @exported))
(_ (modifier ["static" "private" "sealed"])) @static
(_ (modifier "file")) @fileonly
(method_declaration (attribute_list (attribute name: (identifier) @_name (#any-of? @_name "Fact" "Theory" "Test" "TestCase" "TestMethod")))) @test

; Locals

[(block) (for_statement) (foreach_statement) (using_statement) (fixed_statement) (catch_clause) (switch_body) (switch_expression_arm)
 (query_expression)] @scope
(_ type: (identifier) @plain (#any-of? @plain "dynamic"))
(method_declaration returns: (identifier) @plain (#any-of? @plain "dynamic"))
(_ (comment) @_params . (parameter type: [(array_type type: (_) @type) (generic_name (type_argument_list (_) @type)) (_)] name: (_) @name)
  @parameter @rest (#any-of? @_params "params"))
(parameter type: (_)? @type name: (_) @name (_)? @value) @parameter
(parameter "=") @optional
(implicit_parameter) @name @parameter
(variable_declarator (tuple_pattern) @pattern (_) @value) @local
(variable_declaration type: (_) @type (variable_declarator name: (_) @name [(_) "this"]? @value) @local)
(foreach_statement type: (_)? @type left: [(identifier) @name (tuple_pattern) @pattern] right: _ @value) @local @element
[(catch_declaration type: (_) @type name: (_) @name) (declaration_expression type: (_) @type name: (_) @name)
 (declaration_pattern type: (_) @type name: (_) @name) (recursive_pattern type: (_)? @type name: (_) @name) (var_pattern name: (_) @name)
 (let_clause . (identifier) @name (_) @value) (join_clause (identifier) @name . "in") (join_into_clause (identifier) @name)] @local
(from_clause type: (_)? @type name: (_) @name (_) @value) @local @element
[(tuple_pattern (_)* @argument) (tuple_type (tuple_element type: (_) @argument)*)] @tuple

; Expressions

(invocation_expression function: (identifier) @_name (#any-of? @_name "nameof")) @plain
(invocation_expression function: (_) @value arguments: (_ (argument [(_) "this"] @argument .)*)) @call
(object_creation_expression type: (_) @type arguments: (_ (argument [(_) "this"] @argument .)*)?) @new
(variable_declaration type: (_) @type (variable_declarator (implicit_object_creation_expression (argument_list (_)* @argument)) @new))
(property_declaration type: (_) @type value: (implicit_object_creation_expression (argument_list (_)* @argument)) @new)
(property_declaration type: (_) @type value: (arrow_expression_clause (implicit_object_creation_expression (argument_list (_)* @argument)) @new))
(method_declaration returns: (_) @type body: (arrow_expression_clause (implicit_object_creation_expression (argument_list (_)* @argument)) @new))
(implicit_object_creation_expression) @new
(constructor_initializer ["base" "this"] @value (argument_list (_)* @argument)) @new @attribute
(object_creation_expression type: (_) @receiver (initializer_expression (assignment_expression left: (identifier) @name @member)))
(member_access_expression expression: _ @receiver name: (_) @name) @member
(conditional_access_expression condition: _ @receiver (member_binding_expression name: (_) @name)) @member
(qualified_name qualifier: (_) @receiver name: (_) @name) @member
(alias_qualified_name alias: (_) @plain name: (_) @name) @member @absolute
(generic_name . (identifier) @type (type_argument_list (_)* @argument)) @generic
(array_type type: (_) @type) @array
[(nullable_type type: (_) @type) (ref_type type: (_) @type) (scoped_type type: (_) @type) (pointer_type type: (_) @type)
 (cast_expression type: (_) @type) (as_expression right: (_) @type) (array_creation_expression type: (_) @type)
 (default_expression type: (_) @type) (parenthesized_expression (_) @value) (postfix_unary_expression (_) @value "!")
 (with_expression . (_) @value)] @same
[(element_access_expression expression: _ @value) (await_expression (_) @value)
 (conditional_access_expression condition: (_) @value (element_binding_expression))] @item
(lambda_expression body: (_) @body) @lambda
(anonymous_method_expression (block) @body) @lambda
"this" @self
"base" @super

(assignment_expression left: (_) @assigned)
[(postfix_unary_expression (_) @assigned ["++" "--"]) (prefix_unary_expression ["++" "--"] (_) @assigned)]
[(argument name: (_) @plain) (tuple_element name: (_) @plain) (labeled_statement . (identifier) @plain)
 (attribute_argument (assignment_expression left: (_) @plain)) (anonymous_object_creation_expression (identifier) @plain . "=")]
