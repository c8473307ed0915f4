package typescript

import "strings"

// masker overwrites valid code that the grammar cannot read with code of the
// same length that it can. Text is always read from the original bytes, so a
// mask that strays into JSX text does no harm.
type masker struct {
	*tokens
	masked []byte // nil until something is overwritten
}

func (d dialect) mask(t *tokens) *masker {
	m := &masker{tokens: t}
	for i, tok := range t.list {
		switch text := t.text(i); {
		case tok.kind == wordToken:
			m.maskWord(i, text)
		case tok.kind == stringToken && d != plainTS:
			m.replace(int(tok.start), int(tok.end), '&', '_') // bare, in a JSX attribute
		case tok.kind == templateToken:
			m.maskEscapes(tok)
		case !tok.opensLine:
		case text == "<" && m.isSignature(i, d), text == "[" && m.at(i+1).kind == wordToken && m.text(i+2) == ":":
			m.separate(i)
		case text == "}" && m.text(i+1) == ":":
			m.joinLine(i)
		}
	}
	return m
}

func (m *masker) String() string {
	if m.masked == nil {
		return m.src
	}
	return string(m.masked)
}

func (m *masker) fill(start, end int32, with byte) {
	if m.masked == nil {
		m.masked = []byte(m.src)
	}
	for i := start; i < end; i++ {
		m.masked[i] = with
	}
}

func (m *masker) blank(first, last int) { m.fill(m.at(first).start, m.at(last).end, ' ') }

// rename turns a keyword into a plain name.
func (m *masker) rename(i int) { m.fill(m.at(i).start, m.at(i).start+1, '_') }

func (m *masker) replace(start, end int, old, with byte) (found bool) {
	for i := start; i < end; i++ {
		if m.src[i] == old {
			m.fill(int32(i), int32(i+1), with)
			found = true
		}
	}
	return found
}

func (m *masker) maskWord(i int, word string) {
	if m.at(i).opensLine && m.looksLikeOperator(i, word) {
		m.rename(i)
	}
	switch word {
	case "in", "out":
		if m.isVariance(i) {
			m.blank(i, i)
		}
	case "type":
		if m.text(i-1) == "export" && m.text(i+1) == "*" {
			m.blank(i, i)
		}
	case "defer":
		if m.text(i-1) == "import" && m.text(i+1) == "*" {
			m.blank(i, i)
		}
	case "global": // without `declare`, inside an ambient module
		if tok := m.at(i); tok.opensLine && m.text(i+1) == "{" && (m.text(i-1) == ";" || m.nesting(i-1) != 0 || m.at(i-1).kind == stringToken) {
			m.blank(i, i)
		}
	case "any", "string", "number", "boolean", "object", "unknown": // as a parameter's name
		if m.text(i-1) == "(" && m.text(i+1) == ")" && m.text(i+2) == "=>" {
			m.rename(i)
		}
	case "with", "assert":
		m.maskAttributes(i)
	case "import":
		if m.isImportType(i) {
			m.fill(m.at(i).start, m.at(i+3).end, '_') // see importedType
		}
	}
}

// looksLikeOperator reports whether the grammar would take a name that opens a
// line, such as `in_stock` or the key `in`, for the operator, and join the lines.
func (m *masker) looksLikeOperator(i int, word string) bool {
	rest, ok := strings.CutPrefix(word, "in")
	if rest = strings.TrimPrefix(rest, "stanceof"); ok && rest == "" {
		return m.text(i+1) == ":" || m.text(i+1) == "?"
	}
	return ok && (isDigit(rest[0]) || rest[0] == '_' || rest[0] == '$')
}

// maskEscapes hides a template's escapes, which the grammar lacks in types.
func (m *masker) maskEscapes(template token) {
	for i := template.start; i+1 < template.end; i++ {
		if m.src[i] == '\\' {
			m.fill(i, i+2, '_')
			i++
		}
	}
}

// joinLine hides the line break before the "}" of `({ a\n }: T) => R`, at which
// the grammar settles for an object type.
func (m *masker) joinLine(i int) {
	if start, end := m.at(i-1).end, m.at(i).start; strings.TrimSpace(m.src[start:end]) == "" {
		m.fill(start, end, ' ')
	}
}

// isVariance reports whether the word at i modifies a type parameter.
func (m *masker) isVariance(i int) bool {
	if next := m.at(i + 1); next.kind != wordToken || next.opensLine {
		return false
	}
	switch m.text(i + 1) {
	case "extends", "in", "of", "as", "is", "satisfies", "instanceof":
		return false
	}
	if m.text(i-1) == "in" {
		i--
	}
	return m.text(i-1) == "<" || m.text(i-1) == ","
}

// maskAttributes hides the `with { type: "json" }` after a specifier.
func (m *masker) maskAttributes(i int) {
	if m.at(i-1).kind != stringToken || m.text(i+1) != "{" || m.text(i-2) != "from" && m.text(i-2) != "import" {
		return
	}
	end := i + 2
	for m.text(end+1) == ":" {
		if end += 3; m.text(end) == "," {
			end++
		}
	}
	if m.text(end) == "}" {
		m.blank(i, end)
	}
}

// isImportType reports whether `import("x")` at i names types, not a promise.
func (m *masker) isImportType(i int) bool {
	if m.text(i+1) != "(" || m.at(i+1).start != m.at(i).end || m.at(i+2).kind != stringToken || m.text(i+3) != ")" || m.text(i-1) == "." {
		return false
	}
	switch m.text(i + 5) {
	case "then", "catch", "finally":
		return false
	}
	return m.text(i-1) == "typeof" || m.text(i+4) == "."
}

// importedType returns the specifier of an `import("x")` masked as a name.
func importedType(name string) (specifier string, ok bool) {
	if !strings.HasPrefix(name, "import(") {
		return "", false
	}
	return unquote(lex(name, nil).text(2)), true
}

// separate puts a semicolon before a generic call signature or an index
// signature that opens a line. Without one, the grammar reads it as part of the
// member before.
func (m *masker) separate(i int) {
	switch m.text(i - 1) {
	case ")", "]", "}", ">":
	case "return", "yield", "await", "default", "new", "async", "function", "extends", "readonly", "static":
		return
	default:
		if kind := m.at(i - 1).kind; kind == punctToken || kind == noToken {
			return
		}
	}
	if gap := m.at(i - 1).end; m.src[gap] != '/' {
		m.fill(gap, gap+1, ';')
	}
}

// isSignature reports whether `<…>(…):` starts at i.
func (m *masker) isSignature(i int, d dialect) bool {
	if d == javaScript || d == withJSX && m.at(i+1).kind != wordToken {
		return false
	}
	parameters := m.closer(i, "<", ">") + 1
	return m.text(parameters) == "(" && m.text(m.closer(parameters, "(", ")")+1) == ":"
}

// closer returns the index of the bracket that closes the one at i, if it is
// near enough, and else an index past the end.
func (m *masker) closer(i int, opening, closing string) int {
	const reach, maxNesting = 2000, 20
	depth := 0
	for j := i; j < min(i+reach, len(m.list)) && depth < maxNesting; j++ {
		switch m.text(j) {
		case opening:
			depth++
		case closing:
			if depth--; depth == 0 {
				return j
			}
		}
	}
	return len(m.list)
}
