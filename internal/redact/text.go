package redact

import (
	"iter"
	"slices"
	"strings"
)

// reach is how far a rule looks from where it starts.
const reach = 400

// ahead and behind return the text within reach of i. Indexes into ahead's
// result are indexes into s.
func ahead(s string, i int) string  { return s[:min(len(s), i+reach)] }
func behind(s string, i int) string { return s[max(0, i-reach):i] }

// at returns s[i], or a line break outside s.
func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return '\n'
	}
	return s[i]
}

// skip returns the first index from i on whose byte is not in.
func skip(s string, i int, in func(byte) bool) int {
	for i < len(s) && in(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of bytes that are in and end before i,
// as far as it is within reach.
func skipBack(s string, i int, in func(byte) bool) int {
	for limit := max(0, i-reach); i > limit && in(s[i-1]); {
		i--
	}
	return i
}

// skipAny is skip for the bytes of a set, as far as they are within reach.
func skipAny(s string, i int, set string) int {
	return skip(ahead(s, i), i, func(c byte) bool { return oneOf(c, set) })
}

const escape = 0x1b

// afterColour returns the end of the terminal's colour code at i, or else i.
func afterColour(s string, i int) int {
	if at(s, i) == escape && at(s, i+1) == '[' {
		if end := skipAny(s, i+2, "0123456789;"); at(s, end) == 'm' {
			return end + 1
		}
	}
	return i
}

// wordBefore returns the word that ends before i and any blanks, and its start.
func wordBefore(s string, i int) (word string, start int) {
	end := skipBack(s, i, isBlank)
	start = skipBack(s, end, isAlnum)
	return s[start:end], start
}

// startsLine reports whether only indentation or a list's dash comes before i.
func startsLine(s string, i int) bool {
	i = skipBack(s, i, func(c byte) bool { return isBlank(c) || c == '-' })
	return at(s, i-1) == '\n' || strings.HasSuffix(s[:i], `\n`) || strings.HasSuffix(s[:i], "\uFEFF")
}

// endsLine reports whether only blanks or a comment come after i.
func endsLine(s string, i int) bool {
	i = skipAny(s, i, " \t")
	return oneOf(at(s, i), "\r\n#") || strings.HasPrefix(s[i:], `\n`)
}

// pieces yields the words and numbers of s, splitting camel case: parse, HTTP, 2.
func pieces(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(s); {
			end := pieceEnd(s, i)
			if isAlnum(s[i]) && !yield(s[i:end]) {
				return
			}
			i = end
		}
	}
}

func pieceEnd(s string, i int) int {
	switch capitals := skip(s, i, isUpper); {
	case isDigit(s[i]):
		return skip(s, i, isDigit)
	case capitals-i < 2:
		return max(i+1, skip(s, capitals, isLower))
	case isLower(at(s, capitals)):
		return capitals - 1
	default:
		return capitals
	}
}

// pieceStart returns the start of the word of a name that ends at end.
func pieceStart(s string, end int) int {
	start := skipBack(s, end, isLower)
	if start == end {
		return skipBack(s, end, isUpper)
	}
	if isUpper(at(s, start-1)) {
		return start - 1
	}
	return start
}

// A list is lower-case words with a space on both sides of each. Unlike a map,
// it costs nothing at start-up.
type list string

func (l list) has(word string) bool {
	var padded [32]byte
	if word == "" || len(word) > len(padded)-2 {
		return false
	}
	padded[0], padded[len(word)+1] = ' ', ' '
	for i := range len(word) {
		padded[i+1] = toLower(word[i])
	}
	return strings.Contains(string(l), string(padded[:len(word)+2]))
}

// hasPieceOf reports whether any word of the name s is listed.
func (l list) hasPieceOf(s string) bool {
	for piece := range pieces(s) {
		if l.has(piece) {
			return true
		}
	}
	return false
}

// endsWith compares with a lower-case suffix, whatever the case of s.
func endsWith(s, suffix string) bool {
	for i := 1; i <= len(suffix); i++ {
		if toLower(at(s, len(s)-i)) != suffix[len(suffix)-i] {
			return false
		}
	}
	return true
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func all(s string, in func(byte) bool) bool { return skip(s, 0, in) == len(s) }

func has(s string, in func(byte) bool) bool {
	return !all(s, func(c byte) bool { return !in(c) })
}

func countOf(s string, in func(byte) bool) (count int) {
	for i := range len(s) {
		if in(s[i]) {
			count++
		}
	}
	return count
}

func toLower(c byte) byte {
	if isUpper(c) {
		return c | 0x20
	}
	return c
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isName(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isDotted(c byte) bool { return isName(c) || c == '.' }
func isBase64(c byte) bool { return isDotted(c) || c == '+' || c == '/' || c == '=' || c == '~' }

// isBare reports whether c can be part of an unquoted value.
func isBare(c byte) bool { return c > ' ' && c != '\\' && !isQuote(c) }
