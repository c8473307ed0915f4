package redact

import "strings"

// afterName finds the secret that a name announces, trying the surest places first.
func afterName(s string, n name) secret {
	if n.kind == user {
		if hit := afterAccount(s, n); hit.found() {
			return hit
		}
		return nearby(s, n)
	}
	if n.noun == "passwords" {
		return inSeries(s, n.end)
	}
	closed := skipAny(s, n.end, "\"'`\\]*")
	i := skipAny(s, closed, " \t")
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

// ifValue returns v as a secret if it reaches the bar of its name and its place.
func (n name) ifValue(s string, v value, place rating) secret {
	switch {
	case n.kind == pin && len(v.text) >= 4 && len(v.text) <= 8 && all(v.text, isDigit):
		return secret{v.start, v.end, "a PIN"}
	case n.noun == "identified", n.isRepeatedBy(v), n.takesAsID(s, v):
		return secret{}
	case n.kind == password && isAppPassword(s[v.start:]):
		return secret{v.start, v.start + len("abcd efgh ijkl mnop"), "an app password"}
	case n.noun == "auth" && (v.quoted || at(s, v.start-1) == '=') && strings.ContainsAny(v.text, ":/") && !isRandom(v.text) && !isLocation(v.text):
		return afterUser(s, v, ":/", madeUp, "")
	case n.noun == "phrase" || n.noun == "mnemonic":
		if hit := wordList(s, v.start); hit.found() && (!v.quoted || hit.end == v.end) {
			return hit
		}
		if n.noun == "mnemonic" && !strings.Contains(v.text, " ") { // an instruction's, in an assembler
			return secret{}
		}
	}
	return v.ifAtLeast(s, n.kind.bar(place), "")
}

// isRepeatedBy knows "PGSSLPASSWORD": "sslpassword" and key1024: old.key1024.
func (n name) isRepeatedBy(v value) bool {
	if len(v.text) > len(n.text) {
		return !v.quoted && n.isCompound() && strings.HasSuffix(v.text, n.text)
	}
	return len(v.text) > len(n.noun) && strings.EqualFold(n.text[len(n.text)-len(v.text):], v.text)
}

// takesAsID reports whether a value that could be a secret is, under this name,
// more likely to identify something.
func (n name) takesAsID(s string, v value) bool {
	switch {
	case n.noun == "key" && strings.Contains(s[max(0, n.end-len("signing key")):n.end], "igning"): // of a GPG key
		return len(v.text) <= 40 && all(v.text, isHex) && !has(v.text, isLower)
	case n.kind == maybeKey && strings.EqualFold(n.text, "key"): // of an entry in a map or a cache
		return len(v.text) < 20 || isUUID(v.text) || strings.ContainsAny(v.text, ":.") || !isNoise(v.text[:skip(v.text, 0, isAlnum)])
	case n.noun == "secret" && (n.kind == token || n.text == "secret"): // of a secret in a store: db-creds-2
		return all(v.text, isName) && !has(v.text, isUpper) && strings.Contains(v.text, "-") &&
			(secretWords.hasPieceOf(v.text) || !isLeet(v.text) && !isRandom(v.text))
	case n.kind == token && strings.EqualFold(n.text, "pass"): // of a compiler's pass: mem2reg
		from, to, _ := strings.Cut(v.text, "2")
		return len(from) > 1 && len(to) > 1 && all(from, isLower) && all(to, isLower)
	case strings.EqualFold(n.text, "auth"): // of a commit: "auth: 9d63… broke login"
		return !v.quoted && !v.endsClause(s)
	}
	return false
}

// describe says what the name's value is, unless the name could be a secret too.
func (n name) describe() string {
	text := strings.Trim(n.text, "-")
	if len(text) > 48 || strings.EqualFold(text, n.noun) || rate(text) >= madeUp {
		return n.plainly()
	}
	return "the value of " + text
}

func (n name) plainly() string {
	switch {
	case n.kind == pin:
		return "a PIN"
	case n.noun == "secret":
		return "a secret"
	case n.kind == password && n.noun != "key" && n.noun != "token", n.noun == "pass":
		return "a password"
	}
	return "a key or token"
}
