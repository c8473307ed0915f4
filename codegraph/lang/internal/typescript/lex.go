package typescript

import "strings"

// The lexer serves where the grammar cannot: before the parse, and in code that
// did not parse. It does not know JSX, so its strings and regular expressions
// end with their line, and a stray quote in JSX text misleads it no further.

type tokenKind uint8

const (
	noToken tokenKind = iota
	wordToken
	numberToken
	stringToken
	templateToken // from a backquote or "}" to a backquote or "${"
	regexToken
	punctToken
)

type token struct {
	start, end int32
	kind       tokenKind
	opensLine  bool
}

// tokens is a lexed text, without its comments. Out of range, it gives empty
// tokens.
type tokens struct {
	src  string
	list []token
}

func (t *tokens) at(i int) token {
	if i < 0 || i >= len(t.list) {
		return token{}
	}
	return t.list[i]
}

func (t *tokens) text(i int) string {
	tok := t.at(i)
	return t.src[tok.start:tok.end]
}

// nesting returns 1 for an opening bracket, -1 for a closing one, and else 0.
func (t *tokens) nesting(i int) int {
	switch t.text(i) {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

type lexer struct {
	tokens
	isComment func(offset int) bool
	braces    []bool // for each open brace, whether it is a template's "${"
	// unclosed holds for a quote or a slash the end of the last line that did
	// not close it. Not trying again on that line keeps the lexer linear.
	unclosed ['/' + 1]int
}

// lex splits src into tokens. isComment, if not nil, can veto a comment.
func lex(src string, isComment func(offset int) bool) *tokens {
	l := &lexer{tokens: tokens{src, make([]token, 0, len(src)/6)}, isComment: isComment}
	opensLine := true
	for i := 0; i < len(src); {
		switch src[i] {
		case '\n':
			opensLine = true
			i++
		case ' ', '\t':
			i++
		default:
			kind, end := l.scan(i)
			if kind != noToken {
				l.list = append(l.list, token{int32(i), int32(end), kind, opensLine})
				opensLine = false
			}
			i = end
		}
	}
	return &l.tokens
}

func (l *lexer) scan(i int) (kind tokenKind, end int) {
	rest := l.src[i:]
	switch c := rest[0]; {
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		return numberToken, i + numberLength(rest)
	case isWordByte(c):
		return wordToken, i + wordLength(rest)
	case (c == '"' || c == '\'') && i >= l.unclosed[c]:
		if n := quotedLength(rest); n > 0 {
			return stringToken, i + n
		}
		l.unclosed[c] = i + lineLength(rest)
	case c == '/':
		return l.scanSlash(i)
	case c == '`':
		return templateToken, l.templateEnd(i)
	case c == '{':
		l.braces = append(l.braces, false)
	case c == '}' && len(l.braces) > 0:
		inTemplate := l.braces[len(l.braces)-1]
		if l.braces = l.braces[:len(l.braces)-1]; inTemplate {
			return templateToken, l.templateEnd(i)
		}
	case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "++"), strings.HasPrefix(rest, "--"):
		return punctToken, i + 2
	}
	return punctToken, i + 1
}

func (l *lexer) scanSlash(i int) (kind tokenKind, end int) {
	rest := l.src[i:]
	if len(rest) > 1 && (rest[1] == '/' || rest[1] == '*') && (l.isComment == nil || l.isComment(i)) {
		if rest[1] == '/' {
			return noToken, i + lineLength(rest)
		}
		_, after, _ := strings.Cut(rest[2:], "*/")
		return noToken, len(l.src) - len(after)
	}
	if i >= l.unclosed['/'] && l.expectsOperand() {
		if n := regexLength(rest); n > 0 {
			return regexToken, i + n
		}
		l.unclosed['/'] = i + lineLength(rest)
	}
	return punctToken, i + 1
}

func (l *lexer) expectsOperand() bool {
	last := len(l.list) - 1
	switch text := l.text(last); text {
	case "", "return", "typeof", "case", "in", "of", "void", "delete", "throw", "else", "yield", "await":
		return true
	case ")", "]", "}", "<", "++", "--":
		return false
	default:
		return l.at(last).kind == punctToken || strings.HasSuffix(text, "${")
	}
}

func (l *lexer) templateEnd(start int) int {
	for i := start + 1; i < len(l.src); i++ {
		switch {
		case l.src[i] == '\\':
			i++
		case l.src[i] == '`':
			return i + 1
		case strings.HasPrefix(l.src[i:], "${"):
			l.braces = append(l.braces, true)
			return i + 2
		}
	}
	return len(l.src)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c == '#' || c >= 0x80
}

func wordLength(s string) int {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

func numberLength(s string) int {
	n := wordLength(s)
	if n < len(s) && s[n] == '.' {
		n += 1 + wordLength(s[n+1:])
	}
	if n+1 < len(s) && s[n-1]|0x20 == 'e' && (s[n] == '+' || s[n] == '-') && s[1]|0x20 != 'x' {
		n += 1 + wordLength(s[n+1:])
	}
	return n
}

func lineLength(s string) int {
	if n := strings.IndexByte(s, '\n'); n >= 0 {
		return n
	}
	return len(s)
}

// quotedLength returns 0 for a string that its line does not close.
func quotedLength(s string) int {
	for i := 1; i < len(s) && s[i] != '\n'; i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i + 1
		}
	}
	return 0
}

// regexLength returns 0 for a regular expression that its line does not close.
func regexLength(s string) int {
	inClass := false
	for i := 1; i < len(s) && s[i] != '\n'; i++ {
		switch s[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = s[i] == '['
		case '/':
			if !inClass {
				return i + 1
			}
		}
	}
	return 0
}
