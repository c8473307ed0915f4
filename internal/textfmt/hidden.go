package textfmt

import (
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// IsHidden reports whether a character does not show as itself: it is invisible, or it
// moves or reorders the text around it. The joiners are spared, since Persian, Indic
// scripts and emoji need them.
func IsHidden(r rune) bool {
	const selectors, lastSelector = 0xe0100, 0xe01ef
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) && !unicode.Is(unicode.Join_Control, r) || r >= selectors && r <= lastSelector
}

// Visible keeps a teammate's text, or a file's name, from driving a terminal or reading
// as something else. Line feeds and tabs stay.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if IsHidden(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// EscapeHidden returns a writer for a [json.Encoder] that spells out hidden characters,
// which leaves the values as they were.
func EscapeHidden(w io.Writer) io.Writer { return hiddenEscaper{w} }

type hiddenEscaper struct{ io.Writer }

func (e hiddenEscaper) Write(value []byte) (int, error) {
	escaped := make([]byte, 0, len(value))
	for _, r := range string(value) {
		if r <= '~' || !IsHidden(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	_, err := e.Writer.Write(escaped)
	return len(value), err
}
