package redact

import "strings"

// isPlaceholder reports whether s stands for a secret: ${TOKEN}, <key>, ab12****.
func isPlaceholder(s string) bool {
	if containsAny(s, "${", "$(", "{{", "#{", "%(", "%{", "<%", "***", "...", "…", "•", "xxxx", "XXXX", "redacted", "REDACTED", "$env:") {
		return true
	}
	switch first, last := s[0], s[len(s)-1]; {
	case first == '$' && !has(s, isLower), first == '#' && len(s) <= 9 && all(s[1:], isHex):
		return true
	case first == '%':
		return last == '%' || len(s) <= 4 || strings.Count(s, "%s")+strings.Count(s, "%v") > 0
	case oneOf(first, "<{[("):
		return oneOf(last, ">}])") || !has(s, isDigit)
	case len(s) > 4 && strings.EqualFold(s[:4], "your"), strings.HasPrefix(s, "ENC[") || strings.HasPrefix(s, "ENC(") || strings.HasPrefix(s, "__") && last == '_':
		return true
	}
	// A template such as sk-{id} or key_<name>.
	if open := strings.IndexAny(s, "{<"); open > 0 {
		end := skip(s, open+1, isDotted)
		return !isAlnum(s[open-1]) && (end == len(s) || oneOf(s[end], "}>"))
	}
	return strings.Trim(s, "xX0-_") == "" && len(s) != 4
}

// isLocation reports whether s says where something is: a URL, a path, an address.
func isLocation(s string) bool {
	if scheme, _, ok := strings.Cut(s, ":"); ok && list(" arn urn npm jsr github git file link env vault ").has(scheme) {
		return true
	}
	if strings.Contains(s, "://") || strings.HasPrefix(s, "./") || strings.HasPrefix(s, "../") || strings.HasPrefix(s, "~/") || strings.HasPrefix(s[1:], `:\`) {
		return true
	}
	if user, host, ok := strings.Cut(s, "@"); ok && all(user, isBase64) && all(host, isDotted) {
		return strings.Contains(host, ".") && (isLower(host[len(host)-1]) || !has(host, isLetter))
	}
	if host, port, ok := strings.Cut(s, ":"); ok && all(host, isDotted) && !has(host, isUpper) && len(port) >= 2 && len(port) <= 5 && all(port, isDigit) {
		return true
	}
	if s[0] == '@' && strings.Contains(s, "/") && !has(s, isUpper) { // a package
		return true
	}
	if s[0] == '/' {
		return !isRandom(s) || !has(s, isUpper)
	}
	return len(s) == 42 && strings.HasPrefix(s, "0x") && all(s[2:], isHex) // an account on a blockchain
}

// isFigure reports whether s is a version, a range, a date, a quantity or a reference.
func isFigure(s string) bool {
	if isReference(s) {
		return true
	}
	rest := strings.TrimLeft(s, "^~<>=v#+-")
	digits := skip(rest, 0, isDigit)
	switch after := rest[digits:]; {
	case digits == 0:
		return false
	case after == "":
		return rest != s || digits < 4
	case oneOf(after[0], ".:-/,") && (isDigit(at(after, 1)) || oneOf(at(after, 1), "x*")):
		tail := after[skip(after, 0, func(c byte) bool { return !isLetter(c) }):] // 1.2.3rc1 and 1.5GiB, but not 1.2.3abcXk
		return len(tail) < 5 || !all(tail, isAlnum) || !has(tail, isLower) || !has(tail[1:], isUpper)
	case after[0] == '*' && digits == 1: // a grammar's repetition
		return true
	case rest[0] == '0' && after[0] == 'x':
		return all(after[1:], func(c byte) bool { return isHex(c) || c == '_' })
	default:
		unit, _, _ := strings.Cut(strings.TrimLeft(after, "-+%"), "-")
		return unit == "" || units.has(unit)
	}
}

// isReference knows SHOP-12, CVE-2024-1234, PR#12 and U+FEFF.
func isReference(s string) bool {
	cut := skip(s, 0, isLetter)
	series, number := s[:cut], s[min(cut+1, len(s)):]
	switch at(s, cut) {
	case '-':
		if year, serial, ok := strings.Cut(number, "-"); ok && len(year) == 4 && series != "" {
			number = year + serial
		}
		return len(series) <= 5 && all(series, isUpper) && all(number, isDigit)
	case '#', '!':
		return list(" pr mr gh issue bug ticket ").has(series) && all(number, isDigit)
	case '+':
		return series == "U" && len(number) <= 6 && all(number, isHex)
	}
	return false
}

// isTerm reports whether s is an abbreviation with a digit, or an adjective made of one: i18n-ready.
func isTerm(s string) bool {
	term, rest, _ := strings.Cut(s, "-")
	return list(" i18n l10n a11y o11y k8s k3s e2e e2ee p2p b2b b2c m2m u2f ").has(term) && all(rest, isLower)
}

// isPattern reports whether s is a regular expression, a format, a call or a list of rules.
func isPattern(s string) bool {
	if s[0] == '^' && strings.ContainsAny(s, "[(") || strings.Contains(s, `\`) && strings.ContainsAny(s, "[+*") {
		return true
	}
	if containsAny(s, "a-z", "A-Z", "0-9", ".*", ".+", "%s", "%v", "%d", "%[", "{}", "()", "[]", "::", "->", ".#", "?.", "!.", "](", "})", "%}") {
		return true
	}
	if callee, _, ok := strings.Cut(s, "("); ok && s[len(s)-1] == ')' && all(callee, isDotted) && !isNoise(callee) && (isLower(at(callee, 0)) || !has(s, isDigit)) {
		return true
	}
	first := strings.IndexAny(s, "|,=")
	return s[0] == '\\' || first > 0 && (isOrdinary(s[:first]) || s[first] == '=' && first > 2 && rate(s[:first]) < madeUp && !isNoise(s[:first]))
}
