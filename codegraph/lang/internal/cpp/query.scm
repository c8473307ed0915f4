; Declarators, qualified names and the definitions of types are read by declarations.go.

; Directives

(preproc_include path: [(string_literal) (system_lib_string)]? @value) @include
(preproc_def name: (_) @name value: (_)? @value) @definition.constant @macro
(preproc_function_def name: (_) @name parameters: (_) @plain value: (_)? @body) @definition.macro

; Namespaces. What an inline or unnamed one holds is seen from the one around it.

(namespace_definition "inline" name: (_) @plain body: (_) @body) @namespace
(namespace_definition name: (_)? @name body: (_) @body) @namespace
(namespace_alias_definition name: (_) @name (_) @value .) @import
(using_declaration (_) @value) @import
(using_declaration ["namespace" "enum"]) @glob

; Types

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)]+ @base) @inherit
(enumerator name: (_) @name value: (_)? @value) @definition.case @counted
[(type_parameter_declaration (type_identifier) @name) (variadic_type_parameter_declaration (type_identifier) @name)
 (optional_type_parameter_declaration name: (_) @name)] @typeparameter
[(struct_specifier name: (_) @type !body) (class_specifier name: (_) @type !body) (union_specifier name: (_) @type !body)
 (enum_specifier name: (_) @type !body) (type_descriptor type: (_) @type) (dependent_type (_) @type)] @same
(template_type name: (_) @type arguments: (template_argument_list (_)* @argument)) @generic

; Expressions

[(compound_statement) (for_statement) (for_range_loop) (if_statement) (while_statement) (switch_statement) (catch_clause)] @scope
(structured_binding_declarator (_)* @argument) @tuple
(call_expression function: (template_function name: (_) @_name arguments: (_ . (_) @type)) @plain
  (#any-of? @_name "static_cast" "dynamic_cast" "reinterpret_cast" "const_cast")) @same
(call_expression function: (qualified_identifier name: (template_function name: (_) @_name arguments: (_ . (type_descriptor type: (_) @type))))
  arguments: (_ (_)* @argument) (#any-of? @_name "make_unique" "make_shared")) @new
(call_expression function: [(field_expression field: (qualified_identifier) @value) (_) @value] arguments: (_ (_)* @argument)) @call
(new_expression type: (_) @type arguments: (_ (_)* @argument)?) @new
(compound_literal_expression type: (type_descriptor) @type) @same
(compound_literal_expression type: (_) @type value: (_ (_)* @argument)) @new
(field_initializer . (field_identifier) @name @assigned (_ (_)* @argument)) @call
(field_expression argument: (_) @receiver field: [(field_identifier) @name (destructor_name) @name (template_method name: (_) @name)
  (dependent_name (template_method name: (_) @name))]) @member
(template_function name: (_) @name) @member
(subscript_expression argument: (_) @value) @item
(cast_expression type: (_) @type) @same
(pointer_expression argument: (_) @value) @same
(parenthesized_expression (_) @value) @same
(lambda_expression body: (_) @body) @lambda
(this) @self

; What is spelled as a macro may be one from a header that is not in the repo.
(call_expression function: (identifier) @_name (#match? @_name "^[A-Z_][A-Z0-9_]+$")) @dynamic

(field_initializer_list) @attribute ; no part of a signature
(assignment_expression left: (_) @assigned)
(update_expression argument: (_) @assigned)
[(field_designator) @plain (initializer_pair designator: (field_identifier) @plain) (offsetof_expression member: (_) @plain)]
