// Package redact removes secrets from text before it is stored or sent.
//
// It knows a secret by its shape (a provider's token, a private key) or by its
// place: in a URL, after a telling name, among a command's arguments, in a
// sentence about a password. Each place sets a bar for how much its value must
// look like a secret, so a plain word goes from DB_PASSWORD=… and stays in
// User(password=…). Randomness alone is never enough, so hashes and ids stay.
//
// No rule looks further than a fixed distance, which keeps the scan linear.
package redact

import (
	"strings"
	"unicode/utf8"
)

// Version changes with the rules, so that text which was derived under other
// rules and stored can be made again.
const Version = "2"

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
	// A rule finds one secret, and may pass over another on its way there.
	for {
		next, more := replaceOnce(text)
		if len(more) == 0 {
			return text, found
		}
		text, found = next, append(found, more...)
	}
}

// secret is a place in the text and what is there. The zero value means none.
type secret struct {
	start, end int
	what       string
}

func (s secret) found() bool { return s.end > s.start }

func replaceOnce(s string) (clean string, found []string) {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		var hit secret
		next := i + 1
		switch c := s[i]; {
		case isAlnum(c):
			next = skip(s, i, isAlnum)
			hit = atWord(s, i, next)
		case c == ':' && strings.HasPrefix(s[i:], "://"):
			hit = inURL(s, i+len("://"))
		case c == '@':
			hit = beforeHost(s, i)
		case c == '-' && strings.HasPrefix(s[i:], pemBegin):
			hit = keyBlock(s, i)
		case c == '<' && strings.HasPrefix(s[i:], "<<<"):
			hit = inHereString(s, i)
		case c == escape:
			next = max(next, afterColour(s, i))
		case c >= 0xd0:
			hit = afterForeignNoun(s, i)
		case c == '\\' && oneOf(at(s, next), "nrt"):
			next++ // an escaped line break is not part of the next word
		}
		if hit.found() && hit.start >= copied && s[hit.start:hit.end] != marker {
			hit.end = skip(s, hit.end, func(c byte) bool { return !utf8.RuneStart(c) }) // reach may end inside a character
			out.WriteString(s[copied:hit.start])
			out.WriteString(marker)
			found = append(found, hit.what)
			copied, next = hit.end, max(next, hit.end)
		}
		i = next
	}
	if copied == 0 {
		return s, nil
	}
	out.WriteString(s[copied:])
	return out.String(), found
}

// atWord finds a secret that starts at, or is announced by, the word s[start:end].
func atWord(s string, start, end int) secret {
	if hit := byShape(s, start, end); hit.found() {
		return hit
	}
	if word := s[start:end]; len(word) > 1 && (has(word, isDigit) || oneOf(at(s, end), "!#$@")) {
		if hit := unannounced(s, start); hit.found() {
			return hit
		}
	}
	if c := at(s, end); c == ' ' || c == '-' || c == '_' || c == '.' {
		if hit := inCommand(s, start, end); hit.found() {
			return hit
		}
		if c == '-' || c == '_' {
			return secret{} // the name goes on
		}
	}
	if n := nameEndingAt(s, end); n.kind != public {
		return afterName(s, n)
	}
	if oneOf(s[start]|0x20, "pkcsw") {
		return afterForeignNoun(s, start)
	}
	return secret{}
}
