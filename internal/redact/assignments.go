package redact

import "strings"

// assigned finds the secret after the operator s[op:after].
func assigned(s string, n name, op, after int) secret {
	if strings.HasPrefix(s[after:], "** ") { // **Password:** value
		after += len("**")
	}
	from := skipAny(s, after, " \t")
	tight, colon := op == n.end && from == after, s[op] == ':' && at(s, op+1) != '='
	switch {
	case s[op] == '=' && op == n.end && from > after && n.isConstant(): // NAME= command
		return secret{}
	case colon && op == n.end && colonIsNoAssignment(s, n, from):
		return secret{}
	case n.kind == header:
		return inHeader(s, from)
	case n.kind == cookie:
		return inCookies(s, from)
	}
	if block := skipAny(s, from, "|>-"); colon && endsLine(s, block) && startsLine(s, n.start) { // YAML, on the next line
		if v := readValue(s, skipAny(s, block, " \r\n")); endsLine(s, v.next) {
			return n.ifValue(s, v, madeUp)
		}
		return secret{}
	}
	v := unwrapped(s, readValue(s, from))
	start := skipBack(s, n.start, isDotted)
	switch {
	case v.quoted:
		return inLiteral(s, n, v, start)
	case start < n.start && strings.ContainsAny(v.text, ",;)}") && !startsLine(s, start): // minified code
		return secret{}
	case n.kind == password && bracketsNoise(s, v):
		return secret{v.start, v.end + 1, ""}
	case tight && !colon && (n.isConstant() || n.isFlag()):
		return inEnvironment(s, n, v)
	case inCode(s, start, v):
		return n.ifValue(s, v, madeUp)
	case tight && !colon && oneOf(at(s, start-1), ";?&"): // a query, a connection string
		return n.ifValue(s, v, nameLike)
	case tight && !colon: // a properties file, a shell
		return n.ifValue(s, v, wordLike)
	case colon && !tight && startsLine(s, start) && endsLine(s, v.next): // YAML, or a field and its type
		noType := n.isConstant() && n.isCompound() || has(v.text, isDigit) && isUpper(v.text[0]) && !numbered.hasPieceOf(v.text)
		if noType {
			return n.ifValue(s, v, nameLike)
		}
		return n.ifValue(s, v, wordLike)
	}
	ini := s[op] == '=' && at(s, start-1) == '\n' && endsLine(s, v.next) // code would be indented
	return n.ifValue(s, v, barIf(ini, wordLike))
}

// colonIsNoAssignment knows the colon of a path, an image's tag, an ARN and a
// test's result. It follows the name, and the next word is at from.
func colonIsNoAssignment(s string, n name, from int) bool {
	switch {
	case n.endsPath(s), n.text == "PASS":
		return true
	case from > n.end+1:
		return false
	case at(s, n.start-1) == ':':
		return true
	case n.speaksOfPassword() && n.noun != "secret" && n.noun != "auth" || isQuote(at(s, from)):
		return false
	}
	return n.kind == maybeKey || !isRandom(readValue(s, from).text)
}

// inLiteral judges a string that is given to the name, which starts at start.
func inLiteral(s string, n name, v value, start int) secret {
	if at(s, skipBack(s, start, func(c byte) bool { return isBlank(c) || isQuote(c) })-1) == '?' { // a ? "password" : "text"
		return n.ifValue(s, v, madeUp)
	}
	if n.text == "secret" || n.text == "pwd" {
		n.kind = password
	}
	if n.speaksOfPassword() && n.noun != "secret" && all(v.text, isAlnum) {
		return n.ifValue(s, v, nameLike)
	}
	return n.ifValue(s, v, wordLike)
}

// inEnvironment judges the value of NAME=value or --flag=value, which is no variable.
func inEnvironment(s string, n name, v value) secret {
	if n.kind == token && n.isConstant() && n.isCompound() && all(v.text, isLower) && !actions.hasPieceOf(n.text) {
		n.kind = password // GITHUB_TOKEN=abcdef
		return n.ifValue(s, v, wordLike)
	}
	return n.ifValue(s, v, nameLike)
}

// unwrapped returns the literal of []byte("…") or SecretStr("…"), or else v.
func unwrapped(s string, v value) value {
	if callee, _, ok := strings.Cut(v.text, "("); ok && !v.quoted &&
		list(" []byte secretstr secret some string string::from buffer.from aws.string ").has(callee) {
		if inner := readValue(s, v.start+len(callee)+1); inner.quoted {
			return inner
		}
	}
	return v
}

// bracketsNoise tells {Xk29vLq} and Summer(Xk29vLq) from a template and a call,
// which have a name in their brackets.
func bracketsNoise(s string, v value) bool {
	open := skip(v.text, 0, isAlnum)
	return oneOf(at(v.text, open), "{([") && oneOf(at(s, v.end), "})]") && isScrambled(v.text[open+1:])
}

// inCode reports whether the name at start and its unquoted value are an
// argument, a field or a statement, where a bare word is a variable.
func inCode(s string, start int, v value) bool {
	before := at(s, skipBack(s, start, isBlank)-1)
	next := skipAny(s, v.next, " \t\r\n")
	switch after := at(s, next); {
	case before == '(' || before == '{' || before == ',' && at(s, start-1) == ' ':
		return true
	case after == ';':
		return at(s, start-1) != ';' && !isLetter(at(s, next+1))
	case after == ',':
		return !isLetter(at(s, next+1))
	default:
		return oneOf(after, ")}") || strings.HasPrefix(s[start:], "self.") || strings.HasPrefix(s[start:], "this.")
	}
}
