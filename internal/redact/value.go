package redact

import "strings"

// value is a word or a string literal that may be a secret.
type value struct {
	text       string
	start, end int
	quoted     bool
	next       int // where the text goes on, after any closing quote
}

// readValue reads the string literal or the unquoted value at i.
func readValue(s string, i int) value {
	i = afterColour(s, i)
	open := i
	if oneOf(at(s, i), `\brufN@`) && isQuote(at(s, i+1)) {
		open++
	}
	if isQuote(at(s, open)) {
		quote := s[open : open+1]
		if s[i] == '\\' { // JSON inside a string
			quote = s[i : open+1]
		}
		return readQuoted(s, open+1, quote)
	}
	if at(s, i) == '{' && at(s, i-1) == '=' && strings.Contains(behind(s, i), ";") && strings.Contains(behind(s, i), "Driver=") { // ODBC's quotes
		return readQuoted(ahead(s, i), i+1, "}")
	}
	if strings.HasPrefix(s[i:], "“") {
		return readQuoted(ahead(s, i), i+len("“"), "”")
	}
	end := bareEnd(ahead(s, i), i)
	text := strings.TrimRight(s[i:end], ".,:;)]}")
	if strings.HasSuffix(text, "**") && strings.Count(text, "*") == 2 { // the end of bold text
		text = text[:len(text)-2]
	}
	return value{text: text, start: i, end: i + len(text), next: i + len(text)}
}

func readQuoted(s string, start int, quote string) value {
	// In "password=" + p + "&", the quote closes a string.
	if oneOf(at(s, start), " ,;)]}") || at(s, start) == '+' && !isRandom(s[start:skip(ahead(s, start), start, isBase64)]) {
		return value{start: start, end: start, next: start}
	}
	for end := start; end < len(s) && s[end] != '\n'; end++ {
		if strings.HasPrefix(s[end:], quote) {
			return value{text: s[start:end], start: start, end: end, quoted: true, next: end + len(quote)}
		}
		if s[end] == '\\' {
			end++
		}
	}
	end := bareEnd(ahead(s, start), start) // the text was cut short
	return value{text: s[start:end], start: start, end: end, next: end}
}

func bareEnd(s string, i int) int {
	const firstCJK = 0xe3 // those scripts put no space after a word
	for ; i < len(s) && isBare(s[i]) && s[i] < firstCJK; i++ {
		switch s[i] {
		case '&', ';', ',': // a password may hold one, so it ends the value only before the next setting
			next := skip(s, i+1, func(c byte) bool { return isDotted(c) || c == ' ' && s[i] == ';' })
			if next == i+1 && !isBare(at(s, next)) || next > i+2 && oneOf(at(s, next), "=:") || at(s, i+1) == '&' {
				return i
			}
		case '<':
			if at(s, i+1) == '/' {
				return i
			}
		}
	}
	return i
}

// from returns the part of the value that starts n bytes in.
func (v value) from(n int) value {
	v.text, v.start = v.text[n:], v.start+n
	return v
}

// ifAtLeast returns the value as a secret if it reaches the bar.
func (v value) ifAtLeast(s string, bar rating, what string) secret {
	cutShort := strings.HasPrefix(s[v.end:], "...") && strings.ContainsAny(v.text, "-_")
	if rate(v.text) < bar || !v.quoted && (cutShort || v.isCode(s) && (!isGenerated(v.text) || isVariable(v.text))) {
		return secret{}
	}
	if !v.quoted && len(v.text) > reach/2 { // it may go on out of reach
		v.end = skip(s, v.end, isBare)
	}
	return secret{v.start, v.end, what}
}

// isCode reports whether the value starts as read(x), List<T>, args[0] or a.b; do, or
// is a variable where code has one.
func (v value) isCode(s string) bool {
	s = ahead(s, v.start)
	start := skipAny(s, v.start, "&*!$@+-")
	end := skip(s, start, func(c byte) bool { return isDotted(c) || oneOf(c, "?:#$") })
	head, mark := s[start:end], at(s, end)
	switch {
	case isVariable(v.text) && (oneOf(at(s, v.end), ",;)}") || strings.HasSuffix(s[:v.start], "= ")):
		return true
	case !oneOf(mark, "([{<|),;") || strings.HasPrefix(s[end:], "</") || end >= v.end && oneOf(mark, "),;"):
		return false
	case oneOf(mark, ",;"):
		return strings.Contains(head, ".") && rate(head) == harmless
	case head == "" || end+1 >= v.end || !has(v.text, isDigit) || strings.ContainsAny(head, "._") && !isRandom(head):
		return true
	case at(s, v.end) == ')' && isLower(head[0]), at(s, v.end) == ']' && mark == '[':
		return true
	}
	return len(head) > 2 && rate(head) < madeUp && (!has(head, isDigit) || isSpoken(head[:pieceEnd(head, 0)]))
}

// isVariable knows names with a number, such as apiKey2 and team1Id!.
func isVariable(s string) bool {
	s = strings.TrimSuffix(s, "!")
	word := strings.TrimRight(s, "0123456789")
	if !isLower(at(s, 0)) || !all(s, isAlnum) || len(s)-len(word) > 1 && !sizes.has(s[len(word):]) || isLeet(s) {
		return false
	}
	last := word[pieceStart(word, len(word)):]
	return len(last) > 1 && (last == word || isUpper(last[0])) && isOrdinary(last) && len(s) < 24
}

// endsClause reports whether the value is the last word of its clause.
func (v value) endsClause(s string) bool {
	next := skipAny(s, v.next, " \t")
	return !isAlnum(at(s, next)) && !isQuote(at(s, next)) || list(" and but so for on until ").has(s[next:skip(ahead(s, next), next, isAlnum)])
}
