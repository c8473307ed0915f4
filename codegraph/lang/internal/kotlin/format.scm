; Formatters sort modifiers, brace a branch, and write `{ return x }` as `= x`.
(modifiers [(visibility_modifier) (class_modifier) (member_modifier) (function_modifier) (property_modifier) (inheritance_modifier)
  (platform_modifier)] @sorted)
[(control_structure_body (statements . (_) @value .)) (control_structure_body . (_) @value .)] @unwrap
[(function_body (statements . (jump_expression "return" (_) @value) .)) (function_body "=" (_) @value)] @unwrap
(parenthesized_expression (_) @value) @unwrap
(enum_class_body ["," ";"] @ignore)
((class_body) @ignore (#match? @ignore "^\\{\\s*\\}$"))
