; Formatters sort modifiers, and add or drop parentheses. The tree keeps what those group.
(modifiers ["public" "protected" "private" "abstract" "default" "static" "final" "transient" "volatile" "synchronized" "native"
  "strictfp" "sealed" "non-sealed"] @sorted)
(parenthesized_expression (_) @value) @unwrap
(inferred_parameters . (identifier) @value .) @unwrap

; A semicolon that ends nothing.
(class_body ";" @ignore)
(interface_body ";" @ignore)
(enum_body_declarations ";" @ignore)
((enum_body_declarations) @ignore (#any-of? @ignore ";"))
(resource_specification ";" @ignore)
(enum_body "," @ignore)
