// Package preproc prepares C, C++ and C# for grammars that cannot run a preprocessor.
// What they would trip on is masked as a comment, which may stand anywhere, and
// whose real text still counts in fingerprints.
package preproc

import (
	"iter"
	"strings"
)

// Dialect says how strings and lines end.
type Dialect uint8

// The dialects.
const (
	C Dialect = iota // also C++
	CSharp
)

// Kind is the class of a token.
type Kind uint8

// The kinds of token.
const (
	Punctuation Kind = iota
	Word
	Number
	Quoted // a string or a character
	Comment
)

// Token is a word, a literal, an operator or a comment.
type Token struct {
	Text      string
	Start     int
	Kind      Kind
	OpensLine bool // only comments precede it on its line, with any lines that a backslash joins
}

// End returns the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Scan yields the tokens of a text.
func (d Dialect) Scan(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		opensLine := true
		for i := 0; i < len(text); {
			switch c := text[i]; {
			case c <= ' ':
				opensLine = opensLine || c == '\n'
				i++
			case d == C && strings.HasPrefix(text[i:], "\\\n"):
				i += 2
			default:
				kind, size := d.next(text[i:])
				if !yield(Token{text[i : i+size], i, kind, opensLine}) {
					return
				}
				opensLine = opensLine && kind == Comment
				i += size
			}
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c >= 0x80
}

// next reads the token at the start of a text.
func (d Dialect) next(text string) (kind Kind, size int) {
	switch c := text[0]; {
	case strings.HasPrefix(text, "//"):
		size = through(text, 0, "\n")
		for d == C && size < len(text) && text[size-2] == '\\' {
			size = through(text, size, "\n")
		}
		return Comment, len(strings.TrimSuffix(text[:size], "\n"))
	case strings.HasPrefix(text, "/*"):
		return Comment, through(text, 2, "*/")
	case c == '"' || c == '\'':
		return Quoted, d.quoted(text, 0)
	case isDigit(c) || c == '.' && len(text) > 1 && isDigit(text[1]):
		return Number, number(text)
	case isLetter(c) || c == '@' && d == CSharp:
		size = 1
		for size < len(text) && (isLetter(text[size]) || isDigit(text[size]) || text[size] == '@' && c == '$') {
			size++
		}
		if size < len(text) && (text[size] == '"' || text[size] == '\'') && d.isPrefix(text[:size]) {
			return Quoted, d.quoted(text, size)
		}
		return Word, size
	}
	return Punctuation, operator(text)
}

// through returns the offset after the next end, or else the text's length.
func through(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i + len(end)
	}
	return len(text)
}

func operator(text string) int {
	switch text[:min(3, len(text))] {
	case "...", "<<=", ">>=":
		return 3
	}
	switch text[:min(2, len(text))] {
	case "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##", "=>", "??":
		return 2
	}
	return 1
}

func number(text string) int {
	for i := 1; i < len(text); i++ {
		c, before := text[i], text[i-1]|0x20
		isSign := (c == '+' || c == '-') && (before == 'e' || before == 'p')
		isSeparator := c == '\'' && i+1 < len(text) && (isDigit(text[i+1]) || isLetter(text[i+1]))
		if !isDigit(c) && !isLetter(c) && c != '.' && !isSign && !isSeparator {
			return i
		}
	}
	return len(text)
}

func (d Dialect) isPrefix(word string) bool {
	if d == CSharp {
		return strings.Trim(word, "$@") == ""
	}
	encoding := strings.TrimSuffix(word, "R")
	return encoding == "" || encoding == "L" || encoding == "u" || encoding == "U" || encoding == "u8"
}

// quoted returns the end of a literal whose quote is at open. A plain one that is
// not closed ends with its line, as an apostrophe in an #error does.
func (d Dialect) quoted(text string, open int) int {
	const longestDelimiter = 16
	prefix, rest := text[:open], text[open:]
	isVerbatim := strings.Contains(prefix, "@")
	if d == CSharp && !isVerbatim && strings.HasPrefix(rest, `"""`) {
		quotes := len(rest) - len(strings.TrimLeft(rest, `"`))
		return through(text, open+quotes, rest[:quotes])
	}
	if strings.HasSuffix(prefix, "R") {
		if delimiter, _, ok := strings.Cut(rest[1:min(len(rest), longestDelimiter+2)], "("); ok {
			return through(text, open+len(delimiter)+2, ")"+delimiter+`"`)
		}
	}
	for i := open + 1; i < len(text); i++ {
		switch c := text[i]; {
		case isVerbatim && strings.HasPrefix(text[i:], `""`), !isVerbatim && c == '\\':
			i++
		case c == text[open]:
			return i + 1
		case c == '\n' && !isVerbatim:
			return i
		}
	}
	return len(text)
}
