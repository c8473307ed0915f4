; Formatters sort modifiers, and drop needless parentheses. The tree keeps what those group.
(modifiers [(visibility_modifier) (member_modifier) (function_modifier) (mutation_modifier) (property_modifier) (inheritance_modifier)
  (ownership_modifier) (property_behavior_modifier)] @sorted)
(tuple_expression . value: (_) @value .) @unwrap
