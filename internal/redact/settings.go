package redact

import "strings"

// afterName finds the secret that a name announces.
func afterName(s string, n name) secret {
	closed := skipAny(s, n.end, `"'`+"`"+`\]*`)
	i := skipAny(s, closed, " \t")
	if n.kind == user {
		if hit := afterAccount(s, n); hit.found() {
			return hit
		}
		return nearby(s, n)
	}
	hit := inSetting(s, n, closed, i)
	if hit.found() && hit.what == "" {
		hit.what = n.describe()
	}
	if !hit.found() {
		hit = inArguments(s, n, i)
	}
	if !hit.found() {
		hit = inProse(s, n, closed)
	}
	if !hit.found() && n.speaksOfPassword() {
		hit = nearby(s, n)
	}
	return hit
}

// inSetting finds the value that code or configuration gives a name. The name's
// quotes end at closed, and the blanks after them at i.
func inSetting(s string, n name, closed, i int) secret {
	if n.kind == login {
		if n.noun == "login" && at(s, i) == '=' && !isUUID(readValue(s, i+1).text) { // a token may stand for a user
			return readValue(s, i+1).ifAtLeast(s, random, "")
		}
		return secret{}
	}
	if from := pairedValue(s, n.end); from > 0 {
		return n.ifValue(s, readValue(s, from), wordLike)
	}
	if from := afterType(s, i); from > 0 {
		return n.ifValue(s, readValue(s, from), wordLike)
	}
	quotedName := isQuote(at(s, closed-1))
	switch op := s[i:skipAny(s, i, "=:>?|!-,(")]; op {
	case "=", ":", ":=", "=>", "?=", "||=", "：":
		return assigned(s, n, i, i+len(op))
	case ":-": // ${NAME:-default}
		return n.ifValue(s, readValue(s, i+2), wordLike)
	case "||", "??", "==", "===", "!=", "!==", "(":
		if v := readValue(s, skipAny(s, i+len(op), " ")); v.quoted && (n.kind == password || rate(v.text) == random) {
			fallback := !has(n.text, isLower) && oneOf(op[0], "|?")
			given := n.noun == "password" && (op[0] != '(' || strings.HasPrefix(n.text, "set") || strings.HasPrefix(n.text, "with") || n.text == n.noun)
			return n.ifValue(s, v, barIf(fallback || given && !quotedName, wordLike))
		}
	case ",": // setenv("NAME", "value")
		opener := skipBack(s, n.start, func(c byte) bool { return isQuote(c) || isDotted(c) || c == '#' })
		if v := readValue(s, skipAny(s, i+1, " ")); quotedName && v.quoted && at(s, opener-1) == '(' {
			return n.ifValue(s, v, barIf(!has(n.text, isLower), wordLike))
		}
	case ">": // <password>value</password>
		if v := readValue(s, i+1); strings.HasPrefix(s[v.next:], "</") {
			return n.ifValue(s, v, barIf(at(s, n.start-1) == '<', wordLike))
		}
	case "|": // a table's row
		if v := readValue(s, skipAny(s, i+1, " ")); i > closed && v.endsClause(s) {
			return n.ifValue(s, v, madeUp)
		}
	case "":
		if i > closed {
			return afterBlank(s, n, readValue(s, i))
		}
	default:
		if op[0] == '=' && i == n.end && !oneOf(op[1], "=>") { // the value starts with a mark
			return assigned(s, n, i, i+1)
		}
	}
	return secret{}
}

// barIf is a low bar where the place is plain, and the usual one elsewhere.
func barIf(plain bool, low rating) rating {
	if plain {
		return low
	}
	return madeUp
}

// pairedValue returns where the value is if name and value are two fields, as in
// name: X, value: Y, or else 0.
func pairedValue(s string, i int) int {
	if tags := ahead(s, i)[i:]; strings.HasPrefix(tags, "</") { // <name>X</name> <value>
		_, tags, _ = strings.Cut(tags, ">")
		if rest, ok := strings.CutPrefix(strings.TrimSpace(tags), "<value>"); ok && rest != "" {
			return i + strings.Index(s[i:], "<value>") + len("<value>")
		}
	}
	start := skipAny(s, i, " \t\r\n\"'\\,{-")
	if block := ahead(s, start)[start:]; at(s, i) == '"' && at(s, i+2) == '{' { // Terraform's variable
		block, _, _ = strings.Cut(block, "}")
		start += max(0, strings.Index(block, "default "))
	}
	end := skip(ahead(s, start), start, isName)
	flag := at(s, start-1) == '-'
	if start == i || !list(" value parametervalue default ").has(s[start:end]) && (!flag || !list(" body b secret-string ").has(s[start:end])) {
		return 0
	}
	op := skipAny(s, end, `"' `)
	if flag && at(s, end) == ' ' {
		return end + 1
	}
	if !oneOf(at(s, op), ":=") || start == i+1 && s[i] == ' ' {
		return 0
	}
	return skipAny(s, op+1, " ")
}

// afterType returns where the string is in `name: Type = "…"`, or else 0.
func afterType(s string, i int) int {
	start := skipAny(s, i, ": ")
	end := skip(ahead(s, start), start, func(c byte) bool { return isAlnum(c) || oneOf(c, "&[]?") })
	if end > start && strings.HasPrefix(s[end:], " = ") && isQuote(at(s, end+3)) && (at(s, i) == ':' || s[start:end] == "string" || s[start] == '[') {
		return end + 3
	}
	return 0
}

// assigned finds the secret after the operator s[op:after].
func assigned(s string, n name, op, after int) secret {
	if strings.HasPrefix(s[after:], "** ") { // **Password:** value
		after += 2
	}
	from := skipAny(s, after, " \t")
	tight, colon := op == n.end && from == after, s[op:after] == ":"
	switch before := at(s, n.start-1); {
	case s[op] == '=' && op == n.end && from > after && !has(n.text, isLower): // NAME= command
		return secret{}
	case colon && op == n.end && (before == '/' && at(s, n.start-2) != ' ' || n.text == "PASS"): // a path, a test's result
		return secret{}
	case colon && tight && (before == ':' || n.kind != password && !isQuote(at(s, from)) && (n.kind == maybeKey || !isRandom(readValue(s, from).text)) && n.noun != "pass"): // an ARN, an image's tag
		return secret{}
	case n.kind == header:
		return inHeader(s, from)
	case n.kind == cookie:
		return inCookies(s, from)
	}
	if block := skipAny(s, from, "|>-"); colon && endsLine(s, block) && startsLine(s, n.start) { // YAML's block
		if v := readValue(s, skipAny(s, block, " \r\n")); endsLine(s, v.next) {
			return n.ifValue(s, v, madeUp)
		}
		return secret{}
	}
	v := unwrapped(s, readValue(s, from))
	start := skipBack(s, n.start, isDotted)
	switch {
	case v.quoted && at(s, skipBack(s, start, func(c byte) bool { return isBlank(c) || isQuote(c) })-1) == '?': // a ? "password" : "text"
		return n.ifValue(s, v, madeUp)
	case v.quoted:
		if n.text == "secret" || n.text == "pwd" {
			n.kind = password
		}
		if strings.HasPrefix(n.noun, "p") && all(v.text, isAlnum) {
			return n.ifValue(s, v, nameLike)
		}
		return n.ifValue(s, v, wordLike)
	case start < n.start && strings.ContainsAny(v.text, ",;)}") && !startsLine(s, start): // minified code
		return secret{}
	case inCode(s, start, v):
		return n.ifValue(s, v, madeUp)
	case tight && !colon: // a shell, an env file, a query, a connection string
		if n.kind == token && strings.Contains(n.text, "_") && !has(n.text, isLower) && has(v.text, isLower) && !actions.hasPieceOf(n.text) && !strings.Contains(v.text, "-") {
			n.kind = password
			return n.ifValue(s, v, wordLike)
		}
		if !has(n.text, isLower) || oneOf(at(s, start-1), ";?&") || n.text[0] == '-' {
			return n.ifValue(s, v, nameLike)
		}
		return n.ifValue(s, v, wordLike)
	case colon: // YAML, unless it is prose
		switch alone := !tight && startsLine(s, start) && endsLine(s, v.next); {
		case alone && (!has(n.text, isLower) && strings.Contains(n.text, "_") || has(v.text, isDigit) && isUpper(v.text[0]) && !numbered.hasPieceOf(v.text)):
			return n.ifValue(s, v, nameLike)
		case alone:
			return n.ifValue(s, v, wordLike)
		}
		return n.ifValue(s, v, madeUp)
	}
	// An INI file, unless it is indented as code is.
	return n.ifValue(s, v, barIf(at(s, start-1) == '\n' && endsLine(s, v.next) && s[op] == '=', wordLike))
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

// afterBlank finds the value of a flag or a directive: --password X, ENV NAME X,
// requirepass X, PASSWORD 'X'.
func afterBlank(s string, n name, v value) secret {
	before, _ := wordBefore(s, n.start)
	switch {
	case n.noun == "identified": // SQL: IDENTIFIED [WITH plugin] BY 'X'
		line, _, _ := strings.Cut(ahead(s, n.end)[n.end:], "\n")
		for _, by := range [...]string{" BY ", " by "} {
			if i := strings.Index(line, by); i == 0 || i > 0 && strings.EqualFold(v.text, "with") {
				if v = readValue(s, n.end+i+len(by)); n.text == "IDENTIFIED" || isQuote(at(s, n.start-2)) && v.quoted || at(s, v.next) == ';' {
					return v.ifAtLeast(s, nameLike, "a password in SQL")
				}
			}
		}
		return secret{}
	case at(v.text, 0) == '-' && !v.quoted:
		return secret{}
	case n.text[0] == '-':
		if n.kind == maybeKey && n.noun == "auth" {
			return afterUser(s, v, ":", madeUp, "")
		}
		return n.ifValue(s, v, argumentBar(s, v))
	case v.quoted && s[v.start-1] != '`':
		return n.ifValue(s, v, barIf(!has(n.text, isLower) || startsLine(s, n.start) || before == "with", wordLike))
	case list(" env set setx setenv ").has(before) && len(n.text) > len(n.noun), startsLine(s, n.start) && isLower(n.text[0]) && len(n.text) > len(n.noun):
		return n.ifValue(s, v, barIf(endsLine(s, v.next), wordLike))
	case n.text == "password" && strings.Contains(behind(s, n.start), "machine ") && strings.Contains(behind(s, n.start), "login "): // .netrc
		return n.ifValue(s, v, barIf(endsLine(s, v.next), wordLike))
	}
	return secret{}
}

// ifValue returns v as a secret if it reaches the bar of its name and its place.
func (n name) ifValue(s string, v value, place rating) secret {
	switch {
	case n.kind == pin && len(v.text) >= 4 && len(v.text) <= 8 && all(v.text, isDigit):
		return secret{v.start, v.end, "a PIN"}
	case n.noun == "identified", !v.quoted && len(n.text) > len(n.noun) && strings.HasSuffix(v.text, n.text),
		len(v.text) > len(n.noun) && len(v.text) <= len(n.text) && strings.EqualFold(n.text[len(n.text)-len(v.text):], v.text):
		return secret{}
	case n.kind == password && isAppPassword(s[v.start:]):
		return secret{v.start, v.start + len("abcd efgh ijkl mnop"), "an app password"}
	case n.noun == "key" && strings.Contains(s[max(0, n.end-12):n.end], "igning") && len(v.text) <= 40 && all(v.text, isHex) && !has(v.text, isLower):
		return secret{} // the id of a GPG key
	case n.noun == "auth" && strings.ContainsAny(v.text, ":/") && !isRandom(v.text) && !isLocation(v.text) && (v.quoted || oneOf(at(s, v.start-1), "=")):
		return afterUser(s, v, ":/", madeUp, "")
	case n.noun == "phrase" || n.noun == "mnemonic":
		if hit := wordList(s, v.start); hit.found() && (!v.quoted || hit.end == v.end) {
			return hit
		}
		if n.noun == "mnemonic" && !strings.Contains(v.text, " ") { // an instruction's, in an assembler
			return secret{}
		}
	case (n.kind == token || n.text == "secret") && n.noun == "secret" && all(v.text, func(c byte) bool { return isName(c) && !isUpper(c) }) && strings.Contains(v.text, "-") && !isLeet(v.text):
		place = random // the name under which a secret is kept
	case n.kind == maybeKey && strings.EqualFold(n.text, "key") && (len(v.text) < 20 || isUUID(v.text) || !isAlnum(at(v.text, 0)) || strings.ContainsAny(v.text, ":.") || !isNoise(v.text[:skip(v.text, 0, isAlnum)])):
		return secret{} // a map's or a cache's
	case strings.EqualFold(n.text, "auth") && !v.quoted && !v.endsClause(s):
		return secret{} // the subject of a commit or a note
	}
	return v.ifAtLeast(s, n.kind.bar(place), "")
}

// isAppPassword reports whether s starts with four groups of four random letters.
func isAppPassword(s string) bool {
	unspoken := 0
	for i := 0; i < 20; i += 5 {
		if skip(s[:min(len(s), i+5)], i, isLower) != i+4 || i < 15 && at(s, i+4) != ' ' {
			return false
		}
		if !strings.ContainsAny(s[i:i+4], "aeiouy") || strings.ContainsAny(s[i:i+4], "jqxz") {
			unspoken++
		}
	}
	return unspoken > 0 && !isAlnum(at(s, 20))
}

// wordList finds a passphrase or a wallet's seed: four or more lower-case words,
// few of them ordinary, that end their clause.
func wordList(s string, start int) secret {
	end := skip(ahead(s, start), start, func(c byte) bool { return isLower(c) || c == ' ' })
	text := strings.TrimRight(s[start:end], " ")
	words, plain := 0, 0
	for word := range strings.FieldsSeq(text) {
		if words++; joiners.has(word) {
			return secret{}
		} else if isOrdinary(word) {
			plain++
		}
	}
	if words < 4 || words < 12 && plain > 1 && !isQuote(at(s, end)) || isName(at(s, end)) {
		return secret{}
	}
	return secret{start, start + len(text), "a passphrase"}
}

// inArguments finds the password in a call such as login("user", "password") or
// jwt.sign(claims, "secret").
func inArguments(s string, n name, i int) secret {
	if n.kind != login && !list(" auth credential credentials creds password ").has(n.noun) {
		return secret{}
	}
	s = ahead(s, n.end)
	if i = skipAny(s, min(i, len(s)), "=: "); n.kind == login && at(s, n.end) == '.' && n.noun != "connection" && n.noun != "account" {
		i = skip(s, n.end, isDotted)
	}
	if !oneOf(at(s, i), "([") || n.kind == password && i != n.end {
		return secret{}
	}
	for depth, first := 0, !list(" crypt fernet keyspec ").has(n.noun) && n.text != "hmac"; i < len(s); i++ {
		switch c := s[i]; {
		case oneOf(c, "([{"):
			depth++
		case oneOf(c, ")]}"):
			if depth--; depth == 0 {
				return secret{}
			}
		case c == ',' && depth == 1:
			first = false
		case isQuote(c):
			v := readValue(s, i)
			alone := oneOf(at(s, skipBack(s, i, func(c byte) bool { return c <= ' ' || c == 'b' })-1), "(,")
			if hit := v.ifAtLeast(s, madeUp, "a password in a call"); hit.found() && depth == 1 && !first && alone && v.quoted && (!strings.ContainsAny(v.text, "/:=") || n.noun == "fernet") {
				return hit
			}
			i = max(i, v.next-1)
		}
	}
	return secret{}
}

// inHeader finds the credential of an Authorization header.
func inHeader(s string, i int) secret {
	i = skipAny(s, i, `"'\`+"`")
	v, bar := readValue(s, i), random
	if list(" bearer basic token bot apikey api-key key negotiate ntlm oauth ssws splunk ").has(v.text) && at(s, v.next) == ' ' {
		v = readValue(s, v.next+1)
		if bar = madeUp; len(v.text) >= 8 && isNoise(v.text) && all(v.text, isAlnum) {
			bar = nameLike
		}
	}
	return v.ifAtLeast(s, bar, "the credential of an Authorization header")
}

// inCookies finds the first random value among the cookies at i.
func inCookies(s string, i int) secret {
	for limit := i + reach; i < limit; {
		i = skipAny(s, i, `"'; `)
		end := skip(ahead(s, i), i, isDotted)
		if at(s, end) != '=' || end+1 < len(s) && s[end+1] == '=' {
			return readValue(s, i).ifAtLeast(s, random, "a cookie")
		}
		v := readValue(s, end+1)
		if hit := v.ifAtLeast(s, random, "a cookie"); hit.found() {
			return hit
		}
		if i = skipAny(s, v.next, "]"); at(s, i) != ';' {
			break
		}
	}
	return secret{}
}
