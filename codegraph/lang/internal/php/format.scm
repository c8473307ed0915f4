; Formatters sort modifiers, and add or drop parentheses. The tree keeps what those group.
[(visibility_modifier) (static_modifier) (final_modifier) (abstract_modifier) (readonly_modifier)] @sorted
(parenthesized_expression (_) @value) @unwrap
(object_creation_expression (arguments) @ignore (#any-of? @ignore "()"))
(array_creation_expression "array" @ignore)
(list_literal "list" @ignore)
(empty_statement) @ignore

; The grammar takes `!$a instanceof B` for `(!$a) instanceof B`.
[(unary_op_expression "!") (binary_expression "instanceof")] @flat
