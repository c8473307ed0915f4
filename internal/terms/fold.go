package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold removes accents, width and invisible characters. It keeps case, which
// splits identifiers, and the marks that make another letter, as in が.
func fold(text string) string {
	if span(text, func(r rune) bool { return r < utf8.RuneSelf }) == len(text) {
		return text
	}
	// Decomposed, these signs would become letters of the word before them.
	text = strings.Map(func(r rune) rune {
		if r == '™' || r == '℠' || r == utf8.RuneError {
			return ' '
		}
		return r
	}, text)
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range norm.NFKD.String(text) {
		if plain := plainSpelling(r); plain != "" {
			b.WriteString(plain)
		} else if !isIgnored(r) {
			b.WriteRune(r)
		}
	}
	return norm.NFC.String(b.String())
}

func isIgnored(r rune) bool {
	return r >= 0x0300 && r <= 0x036f || // accents
		r >= 0x0591 && r <= 0x06ed && unicode.IsMark(r) || // Hebrew and Arabic vowel points
		r >= 0xad && r != '\u200b' && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Me)
}

// plainSpelling covers the characters that Unicode does not decompose.
func plainSpelling(r rune) string {
	switch r {
	case '’', 'ʼ':
		return "'"
	case '‐':
		return "-"
	case 'ß':
		return "ss"
	case 'æ', 'Æ':
		return "ae"
	case 'œ', 'Œ':
		return "oe"
	case 'ø', 'Ø':
		return "o"
	case 'ł', 'Ł':
		return "l"
	case 'đ', 'Đ':
		return "d"
	case 'ı':
		return "i"
	case 'ς':
		return "σ"
	}
	return ""
}
