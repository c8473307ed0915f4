; Formatters sort using declarations, and the qualifiers before a type.
(using_declaration) @sorted
[(storage_class_specifier) (type_qualifier)] @sorted

; Punctuation that lies beside a definition, and parts it from the next.
[(translation_unit ";" @ignore) (declaration_list ";" @ignore) (field_declaration_list ";" @ignore) (enumerator_list "," @ignore)]
