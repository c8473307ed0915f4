package lens

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/memo/memo/internal/textfmt"
)

// quote returns text as a Go string literal that a model cannot mistake for
// anything around it.
func quote(text string) string { return `"` + escape(text, `"\`) + `"` }

// word returns a path or name as it is, or quoted if it could pass for more.
func word(s string) string { return wholeWord(textfmt.Clip(s, maxPlaceRunes)) }

func wholeWord(s string) string {
	if escape(s, `"\ `) != s {
		return quote(s)
	}
	return s
}

// label returns memo's own words, which may hold names and paths, on one line.
func label(s string) string { return escape(textfmt.Clip(s, maxLabelRunes), "") }

// escape spells out line ends, invisible characters and the start of markup
// that harnesses use, and puts a backslash before each of special.
func escape(text, special string) string {
	var out strings.Builder
	out.Grow(len(text))
	for i, r := range text {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case strings.ContainsRune(special, r):
			out.WriteByte('\\')
			out.WriteRune(r)
		case r > 0xffff && isHidden(r):
			fmt.Fprintf(&out, `\U%08x`, r)
		case isHidden(r) || r == '<' && opensMarkup(text[i+1:]):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isHidden also covers what has no assigned shape, which a model cannot see either.
func isHidden(r rune) bool {
	return textfmt.IsHidden(r) || !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r)
}

// opensMarkup reports whether what follows a "<" could close or open one of a
// prompt's own parts. Comparisons and type arguments stay as they are.
func opensMarkup(rest string) bool {
	if strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "|") || strings.HasPrefix(rest, "!--") {
		return true
	}
	end := strings.IndexFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("-_:", r) })
	if end <= 0 || !unicode.IsLetter(rune(rest[0])) {
		return false
	}
	switch name := rest[:end]; name {
	case "system", "SYSTEM", "SYS", "user", "human", "assistant", "developer", "instructions", "IMPORTANT":
		return true
	default:
		return strings.ContainsAny(name, "-_:")
	}
}
