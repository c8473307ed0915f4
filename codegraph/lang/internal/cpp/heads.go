package cpp

import (
	"slices"
	"strings"
)

// A class is the part that a word can play at the head of a declaration.
type class uint8

const (
	word class = iota // a name, a type's name or a macro
	specifier
	primitive
	tag
	pointer
	operatorWord
	keyword // any other
)

func classOf(text string) class {
	switch text {
	case "static", "extern", "inline", "const", "volatile", "register", "typedef", "virtual", "explicit", "friend", "mutable", "restrict",
		"constexpr", "consteval", "constinit", "thread_local", "typename", "override", "final", "noexcept", "_Atomic",
		"__inline", "__inline__", "__forceinline":
		return specifier
	case "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "bool", "auto":
		return primitive
	case "struct", "class", "union", "enum":
		return tag
	case "*", "&", "&&":
		return pointer
	case "and", "or", "not", "xor", "bitand", "bitor", "not_eq":
		return operatorWord
	case "if", "else", "for", "while", "do", "switch", "case", "default", "break", "continue", "return", "goto", "sizeof", "new", "delete",
		"throw", "try", "catch", "using", "namespace", "template", "public", "protected", "private", "static_assert", "decltype",
		"co_await", "co_return", "co_yield", "requires", "concept", "this", "__try", "__except", "__finally":
		return keyword
	}
	return word
}

// isMacroName reports whether a word is spelled as macros are: API, __init or _In_.
func isMacroName(text string) bool {
	if text == "" || text[0] != '_' && (text[0] < 'A' || text[0] > 'Z') {
		return false
	}
	return strings.HasPrefix(text, "__") || text[0] == '_' && text[len(text)-1] == '_' || strings.ToUpper(text) == text
}

// A unit is a keyword, a star, or a name with its qualifiers and any parentheses.
type unit struct {
	class              class
	first, parens, end int // parens is end if it has none
	isMacro            bool
}

func (u unit) isCall() bool { return u.parens < u.end }

// maxUnits bounds the head of a declaration, and maxArguments a template's tokens.
const (
	maxUnits     = 32
	maxArguments = 200
)

// afterTemplate returns the index after the arguments at i, or i if there are none.
func (m *masker) afterTemplate(i int) int {
	for j, depth := i, 0; m.Is(i, "<") && j < min(len(m.Code), i+maxArguments); j = max(j, m.closers[j]) + 1 {
		switch text := m.Text(j); text {
		case "<":
			depth++
		case ">", ">>":
			if depth -= len(text); depth <= 0 {
				return j + 1
			}
		case ";", "{", "}", ")":
			return i
		}
	}
	return i
}

// afterName returns the index after a qualified name, which may be an operator's.
func (m *masker) afterName(i int) int {
	for first := i; ; i++ {
		if m.Is(i, "~", "::") {
			i++
		}
		if m.Is(i, "operator") {
			end := i + 2
			for end < i+maxUnits && !m.Is(end, "(", ";", "") {
				end++
			}
			return min(end, len(m.Code))
		}
		if !m.isWord(i) {
			return i
		}
		if i = m.afterTemplate(i + 1); !m.Is(i, "::") || i > first+maxArguments {
			return i
		}
	}
}

// units reads the head of a declaration, and returns the index after it.
func (m *masker) units(i int) (list []unit, end int) {
	for len(list) < maxUnits && !m.hidden[i] {
		u := unit{class: classOf(m.Text(i)), first: i, end: i + 1}
		switch {
		case m.Is(i, "template") && m.Is(i+1, "<") && len(list) == 0:
			u.class, u.end = specifier, m.afterTemplate(i+1)
		case u.class == tag && (m.isWord(i+1) || m.Is(i+1, "::")):
			u.class, u.end = primitive, m.afterName(i+1)
		case u.class == tag:
			u.class = primitive
		case m.Is(i, "noexcept"):
			u.end = m.afterParens(i + 1)
		case u.class > pointer, u.class == word && !m.isWord(i) && (!m.Is(i, "~", "::") || !m.isWord(i+1)):
			return list, i
		case u.class == word:
			u.end = m.afterName(i)
			u.isMacro = u.end == i+1 && isMacroName(m.Text(i))
		}
		if u.parens = u.end; u.class == word && !m.isCallback(u.end) {
			u.end = m.afterParens(u.end)
		}
		list, i = append(list, u), u.end
	}
	return list, i
}

// declaration hides the words in a head that are neither its type nor its name, as in
// `API size_t CALL f(void) LOCKS(mu)`.
func (m *masker) declaration(i int) {
	units, end := m.units(i)
	if !m.hasType && (m.Is(end, "}", "") && m.holds == declarations || classOf(m.Text(end)) == keyword && !m.Is(end, "try", "requires", "throw")) {
		for _, u := range units {
			if !u.isMacro {
				break
			}
			m.hide(u.first, u.end)
		}
		return
	}
	isExpression := true // which never has two words in a row
	for k := 1; k < len(units); k++ {
		isExpression = isExpression && (units[k-1].class == pointer || units[k].class == pointer)
	}
	if isExpression {
		return
	}
	name := len(units)
	if !m.isCallback(end) {
		name = nameAmong(units, m.hasType)
	}
	kept := typeAmong(units[:name])
	if m.hasType || name < len(units) && m.takesNoType(units[name]) {
		kept = -1
	}
	for k, u := range units {
		switch {
		case u.class != word || k == name:
		case k == kept && u.isCall():
			m.hide(u.parens, u.end)
		case k != kept && (k < name || u.isMacro):
			m.hide(u.first, u.end)
		}
	}
	if name < len(units) && units[name].isCall() {
		m.afterFunctionName(units[name], kept >= 0 && kept == name-1, end)
	}
}

// takesNoType reports whether a function is a constructor, a destructor or a conversion.
func (m *masker) takesNoType(u unit) bool {
	last := m.Text(u.parens - 1)
	for i := u.first; i < u.parens-1 && u.isCall(); i++ {
		if m.Is(i, "operator") {
			return m.isWord(i+1) && !m.Is(i+1, "new", "delete")
		}
		if m.Is(i, "~", last) {
			return true
		}
	}
	return u.isCall() && last == m.name && u.parens == u.first+1
}

// template hides an explicit instantiation, and the arguments of a macro among parameters.
func (m *masker) template(i int) {
	for j, end := i+2, m.afterTemplate(i+1); j < end; j = max(j, m.closers[j]) + 1 {
		if m.Is(j-1, "<", ",") && m.isMacroCall(j) && m.closers[j+1] > 0 {
			m.hide(j+1, m.closers[j+1]+1)
		}
	}
	for j := i; m.Is(i-1, "", ";", "{", "}", "extern") && m.isWord(i+1) && j < i+maxArguments && !m.Is(j, "{", ""); j++ {
		if m.Is(j, ";") {
			m.hide(i, j+1)
			if m.Is(i-1, "extern") {
				m.hide(i-1, j+1)
			}
			return
		}
	}
}

// nameAmong returns the unit that a head declares, or len(units). Of the words after
// its type, that is the first function that is no macro, or else the last variable.
func nameAmong(units []unit, hasType bool) int {
	name, last := len(units), len(units)
	for k, u := range units {
		isType := k+1 < len(units) && units[k+1].class == pointer
		switch {
		case u.class == primitive, u.class == pointer:
			name, last = len(units), len(units)
		case u.class != word:
			continue
		case !u.isMacro && u.isCall() && !isType:
			return k
		case !u.isMacro && hasType:
			name = k
		case last == len(units) || !units[last].isCall() || last == 0:
			last = k
		}
		hasType = true
	}
	if name == len(units) {
		return last
	}
	return name
}

// typeAmong returns the unit that is most likely the type, or -1.
func typeAmong(units []unit) int {
	best, most := -1, 0
	for k, u := range units {
		likelihood := 0
		switch {
		case u.class == primitive:
			likelihood = 5
		case u.class != word:
		case k+1 < len(units) && units[k+1].class == pointer:
			likelihood = 4
		case !u.isMacro:
			likelihood = 3
		case !u.isCall():
			likelihood = 2
		default:
			likelihood = 1
		}
		if likelihood > most || likelihood == most && most == 3 {
			best, most = k, likelihood
		}
	}
	return best
}

// afterFunctionName has `Lock held(mutex);` in a function read as a variable, where the
// grammar would see a prototype, and hides the types of an old-style definition.
func (m *masker) afterFunctionName(name unit, followsType bool, end int) {
	arguments := m.arguments(name.parens)
	isParameter := func(a [2]int) bool {
		return m.isNoValue(a[0], a[1]) || m.isWord(a[0]) && classOf(m.Text(a[0])) == word && m.isWord(a[0]+1)
	}
	switch {
	case len(arguments) == 0 || slices.ContainsFunc(arguments, isParameter):
	case m.holds == statements && followsType && m.Is(end, ";", ","):
		m.Masked[m.Code[name.parens].Start], m.Masked[m.Code[name.end-1].Start] = '{', '}'
	case m.holds == declarations && m.parens == 0 && m.isWord(name.end):
		for i := name.end; i < name.end+maxArguments && !m.Is(i, "{", "}", ""); i++ {
			if m.Is(i, ";") && m.Is(i+1, "{") {
				m.hidden[name.end] = false
				m.hide(name.end, i+1)
			}
		}
	}
}

// typeHead hides the macros in `class API Cart FINAL {`, and notes what the brace opens.
func (m *masker) typeHead(i int) {
	opened, first := block{holds: declarations, isType: true}, i+1
	if m.Is(i, "enum") {
		opened.holds = enumerators
		if m.Is(first, "class", "struct") {
			first++
		}
	}
	for m.hidden[first] {
		first++
	}
	units, end := m.units(first)
	for m.hidden[end] {
		end++
	}
	if !m.Is(end, "{", ":") && (!m.Is(end, ";") || !m.Is(i, "class")) {
		return
	}
	name := -1
	for k, u := range units {
		switch {
		case u.class != word && !m.Is(u.first, "final"), !u.isMacro && u.isCall():
			return
		case u.class == word && !u.isCall() && (name < 0 || units[name].isMacro):
			name, opened.name = k, m.Text(u.end-1)
			if m.Is(u.first+1, "<") {
				opened.name = m.Text(u.first)
			}
		case u.class == word && !u.isMacro: // a variable
			return
		}
	}
	for k, u := range units {
		if k != name && u.isMacro {
			m.hide(u.first, u.end)
		}
	}
	m.pending = opened
}
