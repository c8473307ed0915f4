package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// scan cuts folded text into compounds and runs of unspaced script.
func (c *collector) scan(text string) {
	for text != "" {
		r, n := utf8.DecodeRuneInString(text)
		switch {
		case isUnspaced(r):
			n = span(text, isUnspaced)
			c.unspaced(text[:n])
		case isWordRune(r):
			n = span(text, func(r rune) bool { return isWordRune(r) || isJoiner(r) })
			compound := strings.TrimRightFunc(text[:n], isJoiner)
			n = len(compound)
			ending := contraction(text[n:])
			if ending == "'t" && strings.HasSuffix(strings.ToLower(compound), "n") {
				compound = "not" // don't, isn't, won't: the verb is a stop word too
			}
			if lower := strings.ToLower(compound); len(compound) == 1 && (ending == "++" || ending == "#") {
				c.add(lower + ending)
			} else {
				c.compound(compound)
			}
			n += len(ending)
		}
		text = text[n:]
	}
}

// contraction returns the ending of it's, we'll or C++ that rest starts with.
func contraction(rest string) string {
	if rest == "" || rest[0] == ' ' {
		return ""
	}
	for _, ending := range [...]string{"'s", "'t", "'d", "'m", "'ll", "'re", "'ve", "++", "#"} {
		if len(rest) >= len(ending) && strings.EqualFold(rest[:len(ending)], ending) && span(rest[len(ending):], isWordRune) == 0 {
			return strings.ToLower(ending)
		}
	}
	return ""
}

// compound adds a word, identifier, dotted name or path: at each of those
// levels the parts, and the whole if there are several.
func (c *collector) compound(s string) {
	if span(s, isWordRune) == len(s) {
		c.identifier(s)
		return
	}
	segments := strings.FieldsFunc(s, func(r rune) bool { return r == '/' || r == '\\' })
	for _, segment := range segments {
		names := strings.FieldsFunc(segment, func(r rune) bool { return r == '.' })
		for _, name := range names {
			c.identifier(name)
		}
		if len(names) > 1 && !strings.Contains(segment, "..") {
			c.add(strings.ToLower(segment))
		}
	}
	if len(segments) > 1 {
		whole := strings.ToLower(strings.Join(segments, "/"))
		// The end of a long path says more than its start.
		for len(whole) > maxTermBytes && strings.Contains(whole, "/") {
			_, whole, _ = strings.Cut(whole, "/")
		}
		c.add(whole)
	}
}

// identifier adds the parts of a name and, without separators, its whole.
func (c *collector) identifier(name string) {
	var buffer [8]string
	parts := buffer[:0]
	for piece := range strings.FieldsFuncSeq(name, isJoiner) {
		parts = appendParts(parts, piece)
	}
	first := len(c.terms)
	for _, part := range parts {
		c.word(part)
	}
	if len(parts) > 1 {
		for i := first; c.query && !strings.Contains(name, "-") && i < len(c.terms); i++ {
			c.parts = append(c.parts, i)
		}
		c.add(c.stem(strings.Join(parts, "")))
	}
	if last := len(parts) - 1; last > 1 && span(parts[last], unicode.IsDigit) == len(parts[last]) {
		c.add(c.stem(strings.Join(parts[:last], ""))) // OAuth2 is found as oauth
	}
}

// appendParts splits at changes of case and between letters and digits, and
// lowers the parts. A hash stays whole.
func appendParts(parts []string, s string) []string {
	if len(s) >= 7 && strings.ContainsAny(s, "0123456789") && strings.Trim(s, "0123456789abcdefABCDEF") == "" {
		return append(parts, strings.ToLower(s))
	}
	start, previous := 0, rune(0)
	for i, r := range s {
		if i > 0 && startsPart(previous, r, s[i+utf8.RuneLen(r):], i-start) {
			parts = append(parts, strings.ToLower(s[start:i]))
			start = i
		}
		previous = r
	}
	return append(parts, strings.ToLower(s[start:]))
}

func startsPart(previous, r rune, rest string, partBytes int) bool {
	switch {
	case unicode.IsDigit(r):
		return !unicode.IsDigit(previous) && partBytes > 2 // sha|256, but s3 and i18n
	case !unicode.IsUpper(r):
		return false
	case !unicode.IsUpper(previous):
		return true
	}
	lower := span(rest, unicode.IsLower)
	return lower > 0 && rest[:lower] != "s" // HTTP|Server, but URLs
}

// unspaced adds each character and each adjacent pair. In a query the pairs
// are enough, but for characters that can be a word by themselves.
func (c *collector) unspaced(run string) {
	previous := 0
	for i, r := range run {
		end := i + utf8.RuneLen(r)
		if i > 0 {
			c.add(run[previous:end])
		}
		alone := i == 0 && end == len(run)
		if !c.query || alone || unicode.Is(unicode.Han, r) || i == 0 && unicode.Is(unicode.Hangul, r) {
			c.add(run[i:end])
		}
		previous = i
	}
}

// span returns the length of the longest prefix of s whose runes are all in.
func span(s string, in func(rune) bool) int {
	for i, r := range s {
		if !in(r) {
			return i
		}
	}
	return len(s)
}

func isJoiner(r rune) bool {
	return r == '_' || r == '-' || r == '.' || r == '/' || r == '\\'
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !isUnspaced(r)
}

func isUnspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
