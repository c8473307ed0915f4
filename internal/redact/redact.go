// Package redact removes secrets from text before it is stored or sent.
//
// It knows a secret by its shape (a provider's token, a private key, a JWT) or
// by its place (a URL's password, a header, the value of a setting or flag with
// a telling name). It does not go by randomness alone, so hashes and ids stay.
package redact

import "strings"

const marker = "[redacted]"

// Text returns s with each secret replaced by "[redacted]". It is idempotent,
// and does not allocate for text without a secret.
func Text(s string) string {
	clean, _ := Scan(s)
	return clean
}

// Scan is Text, and also says what each replaced secret was, in a few words
// that never hold it: "a password in a URL", "the value of DB_PASSWORD".
func Scan(text string) (clean string, found []string) {
	// Removing one secret can lay bare the start of another.
	for {
		next, more := replaceOnce(text)
		if len(more) == 0 {
			return text, found
		}
		text, found = next, append(found, more...)
	}
}

// span is the place of a secret; the zero span means there is none.
type span struct{ start, end int }

func replaceOnce(s string) (clean string, found []string) {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		var secret span
		next, what := i+1, "a token or key"
		switch c := s[i]; {
		case isAlnum(c):
			next = skip(s, i, isAlnum)
			secret = atWord(s, i, next)
		case c == ':' && strings.HasPrefix(s[i:], "://"):
			secret, what = urlCredential(s, i), "a password in a URL"
		case c == ':' || c == '=':
			secret, what = assignedValue(s, i), "the value of a setting"
		case c == '-':
			secret = atDash(s, i)
		case c == '\\' && next < len(s) && strings.IndexByte("nrt", s[next]) >= 0:
			next++ // an escaped line break is not part of the next word
		}
		if secret.end > secret.start && !strings.HasPrefix(s[secret.start:], marker) {
			out.WriteString(s[copied:secret.start])
			out.WriteString(marker)
			found = append(found, what)
			copied, next = secret.end, secret.end
		}
		i = next
	}
	if copied == 0 {
		return s, nil
	}
	out.WriteString(s[copied:])
	return out.String(), found
}

// skip returns the first index from i on whose byte is not in.
func skip(s string, i int, in func(byte) bool) int {
	for i < len(s) && in(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of bytes that are in and end before i.
func skipBack(s string, i int, in func(byte) bool) int {
	for i > 0 && in(s[i-1]) {
		i--
	}
	return i
}

func all(s string, in func(byte) bool) bool { return skip(s, 0, in) == len(s) }

func has(s string, in func(byte) bool) bool {
	return !all(s, func(c byte) bool { return !in(c) })
}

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
