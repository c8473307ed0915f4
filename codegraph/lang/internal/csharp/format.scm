; Formatters sort modifiers, and add or drop parentheses. The tree keeps what those group.
(modifier) @sorted
(parenthesized_expression (_) @value) @unwrap
(enum_member_declaration_list "," @ignore)

; The commas of int[,] and Dictionary<,> count.
[(array_rank_specifier "," @keep) (type_argument_list "," @keep)]
