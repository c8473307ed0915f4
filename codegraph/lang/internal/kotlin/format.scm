; Formatters sort modifiers, brace a branch, and write `{ return x }` as `= x`.
(modifiers [(visibility_modifier) (class_modifier) (member_modifier) (function_modifier) (property_modifier) (inheritance_modifier)
  (platform_modifier)] @sorted)
; `null` has no named node, so an anchor does not see it.
(control_structure_body (statements "null" @value) @_all (#any-of? @_all "null")) @unwrap
(control_structure_body (statements . (_) @value .) @_all (#not-match? @_all "^null\\b|[;\\n]\\s*null\\s*$")) @unwrap
(control_structure_body . [(_) "null"] @value .) @unwrap
[(function_body (statements . (jump_expression "return" [(_) "null"] @value) .)) (function_body "=" [(_) "null"] @value)
 (function_body (statements . (jump_expression "throw") @value .))] @unwrap
(function_declaration ":" @ignore . (user_type) @ignore (#any-of? @ignore ":" "Unit"))
(parenthesized_expression (_) @value) @unwrap
(enum_class_body ["," ";"] @ignore)
((class_body) @ignore (#match? @ignore "^\\{\\s*\\}$"))
