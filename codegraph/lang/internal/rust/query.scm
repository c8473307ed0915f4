; Modules and imports

([(source_file (attribute_item (attribute (identifier) @_path value: (string_literal) @value)) . (mod_item name: (_) @name !body) @include)
  (declaration_list (attribute_item (attribute (identifier) @_path value: (string_literal) @value)) . (mod_item name: (_) @name !body) @include)]
 (#any-of? @_path "path"))
(mod_item name: (_) @name body: (_) @body) @namespace
(mod_item name: (_) @name @value !body) @include
(use_declaration) @import
(extern_crate_declaration name: (_) @value alias: (_) @name) @import
(extern_crate_declaration) @plain

; Items

(struct_item name: (_) @name body: (ordered_field_declaration_list type: (_)* @argument) @body) @definition.class
(struct_item name: (_) @name body: (_)? @body) @definition.class
(union_item name: (_) @name body: (_) @body) @definition.class
(enum_item name: (_) @name body: (_) @body) @definition.enum
(trait_item name: (_) @name bounds: (trait_bounds (_)+ @base)? body: (_) @body) @definition.interface
(impl_item trait: (_)? @base type: (_) @owner body: (_) @body) @extension
(foreign_mod_item (extern_modifier) @value) @condition
(type_item name: (_) @name type: (_) @type) @definition.type
(associated_type name: (_) @name bounds: (_)? @type) @definition.type
(function_item name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @type) @definition.function
(macro_definition name: (_) @name . (macro_rule)? @body) @definition.macro @dynamic
(const_item name: (_) @name type: (_) @type value: (_)? @value) @definition.constant
(static_item name: (_) @name type: (_) @type value: (_)? @value) @definition.constant
(field_declaration name: (_) @name type: (_) @type) @definition.variable
(enum_variant name: (_) @name body: (ordered_field_declaration_list type: (_)* @argument)? value: (_)? @value) @definition.case @exported

[(struct_item . (visibility_modifier)) (union_item . (visibility_modifier)) (enum_item . (visibility_modifier))
 (trait_item . (visibility_modifier)) (type_item . (visibility_modifier)) (function_item . (visibility_modifier))
 (const_item . (visibility_modifier)) (static_item . (visibility_modifier)) (field_declaration . (visibility_modifier))] @exported
(trait_item body: (_ (_) @exported))
(impl_item trait: (_) body: (_ (_) @exported))

(type_parameters (type_identifier) @name @typeparameter)
(constrained_type_parameter left: (type_identifier) @name bounds: (_ (_)+ @type)) @typeparameter
(optional_type_parameter name: (type_identifier) @name) @typeparameter
(const_parameter name: (_) @name) @typeparameter
(where_predicate left: (type_identifier) @name bounds: (_ (_)+ @type) (#match? @name "^[A-Z].?$")) @typeparameter

; Attributes and macros. One that is not the language's own may add any call.

((attribute_item) @test (#match? @test "^#\\[\\s*(cfg\\(\\s*test\\s*\\)|(\\w+::)?test\\b)"))
((attribute_item (attribute . (_) @_name)) @dynamic
 (#not-match? @_name "^(cfg|cfg_attr|derive|doc|inline|cold|allow|warn|deny|forbid|expect|must_use|deprecated|test|bench|ignore|should_panic|repr|non_exhaustive|no_mangle|track_caller|target_feature|default|path|macro_use|macro_export|(rustfmt|clippy)::\\w+)$"))
[(attribute_item) (inner_attribute_item) (lifetime) (label) (visibility_modifier) (token_tree_pattern)] @plain
((macro_invocation macro: (_) @_name (token_tree [(identifier) (token_tree)])) @dynamic (#not-any-of? @_name "cfg" "stringify"))
((macro_invocation macro: (_) @_name) @dynamic
 (#not-match? @_name "^((std|core|alloc|log|tracing|anyhow)::)?(e?print(ln)?|write(ln)?|format(_args)?|(debug_)?assert(_eq|_ne)?|panic|todo|unimplemented|unreachable|vec|matches|dbg|cfg|concat|stringify|env|option_env|include_str|include_bytes|line|file|column|trace|debug|info|warn|error|anyhow|bail|ensure)$"))
(macro_invocation macro: (identifier) @name) @call @macro
(macro_invocation macro: (scoped_identifier path: (_) @receiver name: (_) @name)) @call @macro

; Locals and patterns

[(block) (match_arm) (if_expression) (while_expression) (for_expression)] @scope
(parameter pattern: (self)) @plain
(parameter pattern: _ @pattern type: (_) @type) @parameter
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern) (tuple_struct_pattern)] @pattern @parameter)
(let_declaration pattern: _ @pattern type: (_)? @type value: (_)? @value) @local
(let_condition pattern: _ @pattern value: (_) @value) @local
(for_expression pattern: _ @pattern value: (_) @value) @local @element
(match_expression value: (_) @value body: (_ (match_arm pattern: (_ . _ @pattern)) @local))
(tuple_struct_pattern type: (_) @_case . (_) @pattern (#any-of? @_case "Some" "Ok")) @item
(tuple_struct_pattern type: (_) @type [(_) "_"]* @argument) @tuple
(tuple_pattern [(_) "_"]* @argument) @tuple
(struct_pattern type: (_) @type (field_pattern)* @pattern) @same
(field_pattern name: (_) @name @plain pattern: _ @pattern) @member
(field_pattern name: (_) @name @pattern) @member
[(ref_pattern (_) @pattern .) (mut_pattern (_) @pattern .) (reference_pattern (_) @pattern .)
 (or_pattern (_)+ @pattern) (captured_pattern (_)+ @pattern)] @same

; Types

(generic_type type: (_) @type type_arguments: (_ (_)* @argument)) @generic
(generic_type_with_turbofish type: (_) @type type_arguments: (_ (_)* @argument)) @generic
(generic_function function: (_) @type type_arguments: (_ (_)* @argument)) @generic
[(reference_type type: (_) @type) (pointer_type type: (_) @type) (dynamic_type trait: (_) @type) (abstract_type trait: (_) @type)
 (type_binding name: (_) @plain type: (_) @type) (bounded_type (_)+ @type) (trait_bounds (_)+ @type) (qualified_type type: (_) @type)
 (bracketed_type (_) @type) (higher_ranked_trait_bound type: (_) @type)] @same
(array_type element: (_) @type) @array
(tuple_type (_)* @argument) @tuple

; Expressions

([(identifier) (type_identifier)] @self (#any-of? @self "Self"))
(self) @self
[(scoped_identifier path: (self) name: (_) @name) (scoped_type_identifier path: (self) name: (_) @name)] @member
[(scoped_identifier path: (_)? @receiver @type name: (_) @name) (scoped_type_identifier path: (_)? @receiver @type name: (_) @name)] @member
(field_expression value: (_) @receiver field: (_) @name) @member
(call_expression function: (_) @value arguments: (_ (_)* @argument)) @call
(closure_expression body: _ @body) @lambda
(field_initializer field: (_) @plain)
(struct_expression name: (_) @type) @same
(type_cast_expression type: (_) @type) @same
(index_expression . (_) @value (range_expression)) @same
[(index_expression . (_) @value) (try_expression (_) @value)] @item
(array_expression . (_) @value) @array
(tuple_expression (_)* @argument) @tuple
[(parenthesized_expression (_) @value) (reference_expression value: (_) @value) (unary_expression "*" (_) @value)
 (await_expression (_) @value) (unsafe_block (_) @value) (block (_) @value .) (else_clause (_) @value)
 (if_expression consequence: (_) @value alternative: (_)? @value) (match_expression body: (_ (match_arm)* @value))
 (match_arm value: (_) @value)] @same
(expression_statement [(if_expression) (match_expression) (unsafe_block) (block)] @value) @same
