package typescript

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// markup finds the scripts of a component in one pass. It knows only enough of each
// format to tell a script from text that looks like one.
type markup struct {
	*component
	text   string
	at     int
	open   []string // the elements around at
	braces int      // of the expressions around at
}

func (f format) read(text string) *component {
	c := &component{format: f, dialect: javaScript, code: bytes.Repeat([]byte{' '}, len(text))}
	for i := range len(text) {
		if text[i] == '\n' {
			c.code[i] = '\n'
		}
	}
	m := &markup{component: c, text: text}
	if f == astro {
		c.dialect = plainTS
		m.frontMatter()
	}
	for m.at < len(text) {
		m.step()
	}
	c.partial = c.partial || m.braces > 0 || f != astro && len(m.open) > 0
	for _, loader := range [...]string{"import(", "require(", "import.meta.glob"} {
		if strings.Count(text, loader) > bytes.Count(c.code, []byte(loader)) {
			c.imports = append(c.imports, "")
		}
	}
	return c
}

func (m *markup) has(prefix string) bool { return strings.HasPrefix(m.text[m.at:], prefix) }

// skipPast moves past the next end, or else to the end of the file.
func (m *markup) skipPast(end string) {
	_, rest, found := strings.Cut(m.text[m.at:], end)
	m.at, m.partial = len(m.text)-len(rest), m.partial || !found
}

// take moves to the next of these characters, and returns what it passed.
func (m *markup) take(stops string) string {
	start := m.at
	for m.at < len(m.text) && strings.IndexByte(stops, m.text[m.at]) < 0 {
		m.at++
	}
	return m.text[start:m.at]
}

func (m *markup) skipSpace() { m.at = len(m.text) - len(strings.TrimLeft(m.text[m.at:], " \t\n")) }

// keep marks a range as code. A semicolon parts it from the next script.
func (m *markup) keep(start, end int) {
	copy(m.code[start:], m.text[start:end])
	if end+1 < len(m.code) {
		m.code[end+1] = ';'
	}
}

func (m *markup) frontMatter() {
	const fence = "---"
	for m.skipSpace(); m.has("<!--"); m.skipSpace() {
		m.skipPast("-->")
	}
	if !m.has(fence) {
		return
	}
	start := m.at + len(fence)
	// The lexer passes over a fence in a string or a comment.
	for _, tok := range lex(m.text[start:], nil).list {
		if m.at = start + int(tok.start); m.has(fence) && strings.IndexByte(" \t\n;", m.text[m.at-1]) >= 0 {
			m.keep(start, m.at)
			return
		}
	}
	m.at = start
	m.skipPast("\n" + fence)
	m.keep(start, max(start, m.at-len(fence)))
}

func (m *markup) step() {
	switch {
	case m.braces > 0 && (m.format != astro || !m.has("<script") && !m.has("<style") && !m.has("<!--")):
		m.stepInCode()
	case m.has("<!--"):
		m.skipPast("-->")
	case m.has("</"):
		m.at += len("</")
		m.close(m.take(" \t\n><"))
	case m.has("<") && m.at+1 < len(m.text) && unicode.IsLetter(rune(m.text[m.at+1])):
		m.element()
	case m.format == vue && m.has("{{") && len(m.open) > 0:
		m.skipPast("}}")
	case m.format != vue && m.has("{"):
		m.stepInCode()
	default:
		m.at++
	}
}

// stepInCode passes one character, string or comment of an expression.
func (m *markup) stepInCode() {
	switch c := m.text[m.at]; {
	case m.has("/*"):
		m.skipPast("*/")
		return
	case m.has("// "):
		m.take("\n")
		return
	case c == '{':
		m.braces++
	case c == '}':
		m.braces--
	case c == '\\':
		m.at++
	case c == '`', (c == '"' || c == '\'') && wordLength(m.text[m.at-1:m.at]) == 0: // else an apostrophe
		m.skipString(c)
	}
	m.at = min(m.at+1, len(m.text))
}

// skipString moves to the closing quote. A quote that its line does not close is text.
func (m *markup) skipString(quote byte) {
	for i := m.at + 1; i < len(m.text) && (quote == '`' || m.text[i] != '\n'); i++ {
		switch m.text[i] {
		case '\\':
			i++
		case quote:
			m.at = i
			return
		}
	}
}

// close ends an element, with those in it that need no end tag.
func (m *markup) close(name string) {
	const reach = 1000
	for i := len(m.open) - 1; i >= max(0, len(m.open)-reach); i-- {
		if m.open[i] == name {
			m.open = m.open[:i]
			return
		}
	}
}

func (m *markup) element() {
	m.at++
	name := m.take(" \t\n/>")
	attributes, isEmpty := m.attributes()
	if len(m.open) > 0 && (strings.Contains(name, "-") || unicode.IsUpper(rune(name[0]))) {
		m.tags = append(m.tags, name)
	}
	isOwnScript := name == "script" && (m.format == astro || len(m.open) == 0) && isScriptType(attributes["type"])
	if src := attributes["src"]; isOwnScript && src != "" {
		m.imports = append(m.imports, src)
	}
	_, isRaw := attributes["is:raw"]
	// Of a Vue file's blocks, only a template in HTML is markup.
	isBlock := m.format == vue && len(m.open) == 0 && (name != "template" || attributes["lang"] != "" && attributes["lang"] != "html")
	switch start := m.at; {
	case isEmpty || isVoid(name):
	case isRaw || isBlock || name == "script" || name == "style" || name == "textarea":
		if end := m.skipContent(name); isOwnScript {
			m.script(start, end, cmp.Or(attributes["lang"], attributes["type"]))
		}
	default:
		m.open = append(m.open, name)
	}
}

// skipContent passes an element that holds only text, and returns where the text ends.
func (m *markup) skipContent(name string) int {
	for m.at < len(m.text) {
		m.skipPast("</" + name)
		if end := m.at; end < len(m.text) && m.take(" \t\n>") == "" {
			return end - len("</"+name)
		}
	}
	m.partial = true
	return len(m.text)
}

func (m *markup) script(start, end int, language string) {
	switch language {
	case "ts", "typescript", "text/typescript":
		if m.dialect == javaScript {
			m.dialect = plainTS
		}
	case "tsx":
		m.dialect = withJSX
	case "", "module", "js", "jsx", "javascript", "babel", "text/javascript", "application/javascript":
	default:
		m.partial = true
		return
	}
	m.keep(start, end)
}

// attributes reads the rest of a start tag, and reports whether it closes itself.
func (m *markup) attributes() (attributes map[string]string, isEmpty bool) {
	attributes = map[string]string{}
	for m.skipSpace(); m.at < len(m.text); m.skipSpace() {
		switch {
		case m.has(">"), m.has("/>"):
			isEmpty = m.has("/")
			m.skipPast(">")
			return attributes, isEmpty
		case m.has("{"):
			m.value()
		case m.has("/"):
			m.at++
		default:
			name := m.take(" \t\n=/>")
			attributes[name] = ""
			if m.skipSpace(); m.has("=") {
				m.at++
				m.skipSpace()
				attributes[name] = m.value()
			}
		}
	}
	m.partial = true
	return attributes, true
}

// value reads an attribute's value. That of an expression is "".
func (m *markup) value() string {
	switch {
	case m.has(`"`), m.has("'"), m.has("`"):
		m.at++
		quote := m.text[m.at-1 : m.at]
		value := m.take(quote)
		m.skipPast(quote)
		return value
	case m.has("{") && m.format != vue:
		outer := m.braces
		for m.stepInCode(); m.braces > outer && m.at < len(m.text); {
			m.stepInCode()
		}
		return ""
	}
	return m.take(" \t\n>")
}

func isScriptType(mime string) bool {
	return mime == "" || mime == "module" || mime == "ts" || strings.HasSuffix(mime, "script")
}

func isVoid(name string) bool {
	return slices.Contains([]string{"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}, name)
}
