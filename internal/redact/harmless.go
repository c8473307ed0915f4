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

// isFigure reports whether s is a version, a range, a date, a quantity or a ticket.
func isFigure(s string) bool {
	if project, number, ok := strings.Cut(s, "-"); ok && len(project) <= 5 && all(project, isUpper) && all(number, isDigit) {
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
		return true
	case after[0] == '*' && digits == 1: // a grammar's repetition
		return true
	case rest[0] == '0' && after[0] == 'x':
		return all(after[1:], func(c byte) bool { return isHex(c) || c == '_' })
	default:
		unit, _, _ := strings.Cut(strings.TrimLeft(after, "-+%"), "-")
		return unit == "" || units.has(unit)
	}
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
