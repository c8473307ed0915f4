; Formatters add or drop these. The tree keeps what they group.
(parenthesized_statements . (_) @value .) @unwrap
(argument_list ["(" ")"] @ignore)
(method_parameters ["(" ")"] @ignore)
";" @ignore
(then "then" @ignore)
(do "do" @ignore)

; It is hashed with its opening, since it may lie after the end of the definition.
(heredoc_body) @ignore

; In a block's parameters, a last comma takes an array apart.
(block_parameters "," @keep)
