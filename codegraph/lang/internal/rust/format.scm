; pub is to a module's item what export is in TypeScript.
(source_file (_ . (visibility_modifier) @ignore))

; rustfmt adds and drops the braces around a closure's or an arm's one expression,
; and the semicolon after a jump or a loop.
(closure_expression body: (block . (_) @value .) @unwrap)
(match_arm value: (block . (_) @value .) @unwrap)
(expression_statement (block . (_) @value .) @unwrap)
((expression_statement (_) @value) @unwrap (#not-match? @unwrap ";$"))
(expression_statement [(return_expression) (break_expression) (continue_expression) (for_expression) (while_expression)
  (loop_expression)] @value) @unwrap
(parenthesized_expression (parenthesized_expression) @value) @unwrap
(match_arm "," @ignore)
(or_pattern . "|" . (_) @value .) @unwrap
(empty_statement) @ignore
(extern_modifier (string_literal) @ignore (#any-of? @ignore "\"C\""))
(use_declaration) @sorted

; A comma makes a tuple of one, and is a token like any other to a macro's rules.
[(tuple_expression . (_) . "," @keep .) (tuple_pattern . (_) . "," @keep .) (tuple_type . (_) . "," @keep .)
 (token_tree (token_tree . (_) . "," @keep .)) (token_tree_pattern "," @keep) (token_repetition_pattern "," @keep)
 (token_repetition "," @keep)]
