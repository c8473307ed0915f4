package redact

import "strings"

const (
	// links join a noun to its value, and fillers may stand between them.
	links   list = " is was are be = -> → — - becomes became remains stays reads equals use try "
	fillers list = " now still just currently always simply literally actually set changed reset rotated updated been to the string usual same as before "
	// changes make "to" a link.
	changes list = " set sets setting change changes changed reset resets rotate rotated update updated defaults default switched "
	// asides start the words that say whose secret it is: "for the staging box".
	asides list = " for of on in at from to i we you that which has had will should got used "
	// idWords announce something random that is no secret.
	idWords list = " id ids sha commit hash digest fingerprint checksum request trace uuid name version revision thumbprint kid "
	// accounts are the users that come with a system.
	accounts list = " admin administrator root guest test demo user postgres sa elastic ubuntu pi deploy qa dev "
)

// maxWords is how many words may come between a noun and its value.
const maxWords = 10

// inProse finds the secret in a sentence that has the name, which ends at i.
func inProse(s string, n name, i int) secret {
	if n.noun == "identified" || at(s, n.start-1) == '/' && n.kind != password && n.noun != "pass" {
		return secret{}
	}
	if n.kind == login || list(" credentials creds auth ").has(n.noun) || at(s, n.start-1) == '/' {
		if hit := afterLogin(s, n, i); hit.found() || n.kind == login {
			return hit
		}
	}
	if strings.EqualFold(n.text, "pass") && !followsUser(s, n.start) && at(s, i) != ':' {
		if next, _ := nextWord(s, i); next.text != "is" && !isNoName(next.text) {
			return secret{}
		}
	}
	hit := afterNoun(s, n, i)
	if !hit.found() && n.kind == password {
		hit = inChange(s, n, i)
	}
	if !hit.found() {
		hit = beforeNoun(s, n, i)
	}
	if hit.what == "" {
		hit.what = n.plainly()
	}
	return hit
}

// nextWord reads the word after i, unless the sentence or the line ends there.
func nextWord(s string, i int) (v value, ok bool) {
	if i = skipAny(s, i, ":)*"); strings.HasPrefix(s[i:], ", it") { // "the token, it's X"
		i = skipAny(s, i+len(", it"), "'")
		if at(s, i) == 's' {
			return value{text: "is", start: i, end: i + 1, next: i + 1}, true
		}
	} else if at(s, i) == '@' { // 'user'@'host'
		i = readValue(s, i+1).next
	}
	start := skipAny(s, i, " ")
	if start == i || oneOf(at(s, start), "\r\n") {
		return v, false
	}
	if start = skipAny(s, start, "("); strings.HasPrefix(s[start:], "**") && at(s, start+2) != '*' {
		start += 2
	}
	v = readValue(s, start)
	return v, v.next > start
}

// afterNoun finds X in "password X", "the password is now X" and "the key for staging: X".
func afterNoun(s string, n name, i int) secret {
	if at(s, n.start-1) == '(' && at(s, n.end) == ')' || n.text == "PASS" {
		return secret{} // a commit's scope, a test's result
	}
	var link, previous string
	if strings.HasPrefix(s[n.end:], "'s ") {
		link, i = "is", n.end+len("'s")
	}
	for count := range maxWords {
		v, ok := nextWord(s, i)
		if !ok {
			break
		}
		if at(s, skipAny(s, i, ")*")) == ':' {
			link = ":"
		}
		if link != "" || count == 0 {
			if hit := n.ifValue(s, v, proseBar(s, n, v, link, count)); hit.found() {
				return hit
			}
		}
		switch word := v.text; {
		case link != "" && link != "to" && fillers.has(word):
			if list(" the usual same as before ").has(word) {
				link = ":" // a plain word after these is a noun
			}
		case link != "" && link != "to":
			return secret{}
		case count == 1 && (word == "is" || word == "was") && list(" reset change update ").has(previous):
			return secret{} // "the password reset is X" is about the reset
		case word == "to" && (changes.has(previous) || changes.hasPieceOf(s[max(0, n.start-32):n.start])), links.has(word):
			link = word
		case idWords.hasPieceOf(word), count == 0 && !asides.has(word) && !changes.has(word) && !all(word, isDigit) && at(s, v.start-1) != '(':
			return secret{}
		default: // "set the password to the box to X"
			link = ""
		}
		i, previous = v.next, v.text
	}
	return secret{}
}

// inChange finds X and Y in "the password was changed from X to Y".
func inChange(s string, n name, i int) secret {
	changed := changes.hasPieceOf(s[max(0, n.start-32):n.start])
	for range maxWords {
		v, ok := nextWord(s, i)
		if !ok {
			break
		}
		if changed && v.text == "from" {
			old, _ := nextWord(s, v.next)
			to, _ := nextWord(s, skipAny(s, old.next, "]"))
			if next, ok := nextWord(s, to.next); ok && to.text == "to" {
				return firstPassword(old, next)
			}
			break
		}
		if !asides.has(v.text) && !links.has(v.text) && !fillers.has(v.text) {
			break
		}
		i, changed = v.next, changed || changes.has(v.text)
	}
	return secret{}
}

// inSeries finds each of "passwords are X, Y and Z", from the noun's end.
func inSeries(s string, i int) secret {
	if link, _ := nextWord(s, i); link.text == "are" || link.text == "were" {
		i = link.next
	} else if at(s, i) != ':' {
		return secret{}
	}
	for range maxWords {
		v, ok := nextWord(s, i)
		if !ok {
			break
		}
		if !strings.HasPrefix(s[v.start:], marker) && v.text != "and" && v.text != "or" {
			return firstPassword(v)
		}
		i = skipAny(s, v.next, "],")
	}
	return secret{}
}

func firstPassword(values ...value) secret {
	for _, v := range values {
		if isNoName(v.text) || v.text != "" && isWordAndNumber(v.text) {
			return secret{v.start, v.end, "a password"}
		}
	}
	return secret{}
}

// proseBar lets a plain word count only where it cannot be part of the sentence.
// The value comes after count words, the last of them the link if there is one.
func proseBar(s string, n name, v value, link string, count int) rating {
	before, _ := wordBefore(s, n.start)
	switch {
	case link == "" && (oneOf(at(s, n.end), `"'`) || n.noun == "passwd"):
		return never // name="password" type="text", passwd user2024
	case n.kind != password && n.noun != "pass" && (link == "" || link == ":" && count > 0),
		n.kind == token && (n.noun == "secret" || strings.Contains(v.text, "-")) && !v.quoted && !has(v.text, isUpper) && !list(" shared client ").has(before):
		return random
	case v.quoted:
		return barIf(link != "" || before == "with" || v.endsClause(s) && s[v.end] != '`', wordLike)
	case len(v.text) >= 6 && all(v.text, isDigit):
		return barIf(link != "" || v.endsClause(s), wordLike)
	case link == "" || link == ":" || !strings.EqualFold(n.text, n.noun):
		return madeUp
	}
	return barIf(strings.Count(v.text, "-") > 1 || len(v.text) > 6 && all(v.text, isAlnum) && v.endsClause(s), wordLike)
}

// beforeNoun finds X in "use X as the password" and "X is the admin password".
func beforeNoun(s string, n name, end int) secret {
	if next, ok := nextWord(s, end); ok && !asides.has(next.text) && next.text != "and" && next.text != "when" {
		return secret{} // "X is the password hasher"
	}
	i, article := n.start, false
	for range 4 {
		word, start := wordBefore(s, i)
		if word == "" || at(s, start-1) != ' ' {
			break
		}
		if article && (word == "as" || word == "is" || word == "for") {
			v := readValue(s, skipBack(s, start-1, func(c byte) bool { return c > ' ' && c != '(' }))
			if v.next == start-1 && n.kind == password && n.noun != "key" {
				return n.ifValue(s, v, barIf(v.quoted && word != "is", wordLike))
			} else if v.next == start-1 && word != "for" {
				return n.ifValue(s, v, random)
			}
			break
		}
		i, article = start, list(" the your my our ").has(word)
	}
	return secret{}
}

// afterLogin finds X in "log in as admin / X", "creds: bob:X" and "sign in as bob with X".
func afterLogin(s string, n name, i int) secret {
	const what = "a password"
	var previous, user string
	named := false // "as bob"
	for range maxWords {
		v, ok := nextWord(s, i)
		if !ok {
			break
		}
		var hit secret
		switch cut := strings.IndexAny(v.text, ":/"); {
		case previous == "/":
			hit = v.ifAtLeast(s, barIf(isAccount(user) && v.endsClause(s) && v.text == user, nameLike), what)
		case named && (previous == "with" || previous == "using"), previous == "and" && (isAccount(user) || n.noun == "in" && isNoName(v.text)):
			if v.endsClause(s) {
				hit = v.ifAtLeast(s, madeUp, what)
			}
		case cut > 0 && v.endsClause(s) && n.noun != "connection" && !strings.ContainsAny(v.text[cut+1:], ":/"):
			name, rest := v.text[:cut], v.from(cut+1)
			if isAccount(name) || n.kind == token && all(name, isName) || strings.ContainsAny(rest.text, "!#$") && all(name, isName) {
				hit = rest.ifAtLeast(s, barIf(name == rest.text, nameLike), what)
			}
		}
		if hit.found() {
			return hit
		}
		named = named || previous == "as"
		i, user, previous = v.next, previous, v.text
	}
	return secret{}
}

func isAccount(s string) bool { return accounts.has(s) || strings.IndexByte(s, '@') > 0 }
