; Formatters sort modifiers, and drop needless parentheses. The tree keeps what those group.
(modifiers [(visibility_modifier) (member_modifier) (function_modifier) (mutation_modifier) (property_modifier) (inheritance_modifier)
  (ownership_modifier) (property_behavior_modifier)] @sorted)
; `nil` has no named node, so an anchor does not see it.
((tuple_expression . value: (_) @value .) @unwrap (#not-match? @unwrap "\\bnil\\b"))
