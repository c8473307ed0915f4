package redact

import "strings"

// inSetting finds the value that code or configuration gives a name. The name's
// quotes end at closed, and the blanks after them at i.
func inSetting(s string, n name, closed, i int) secret {
	if n.kind == login {
		if n.noun == "login" && at(s, i) == '=' { // a token may stand for a user
			if v := readValue(s, i+1); !isUUID(v.text) {
				return v.ifAtLeast(s, random, "")
			}
		}
		return secret{}
	}
	if from := pairedValue(s, n.end); from > 0 {
		return n.ifValue(s, readValue(s, from), wordLike)
	}
	if from := afterType(s, i); from > 0 {
		return n.ifValue(s, readValue(s, from), wordLike)
	}
	if strings.HasPrefix(s[i:], "：") || strings.HasPrefix(s[i:], "＝") {
		return n.ifValue(s, readValue(s, skipAny(s, i+len("："), " ")), madeUp)
	}
	quotedName := isQuote(at(s, closed-1))
	switch op := s[i:skipAny(s, i, "=:>?|!-,(")]; op {
	case "=", ":", ":=", "=>", "?=", "||=":
		return assigned(s, n, i, i+len(op))
	case ":-": // ${NAME:-default}
		return n.ifValue(s, readValue(s, i+2), wordLike)
	case "||", "??", "==", "===", "!=", "!==", "(":
		if v := readValue(s, skipAny(s, i+len(op), " ")); v.quoted && (n.kind == password || rate(v.text) == random) {
			fallback := n.isConstant() && oneOf(op[0], "|?")
			setter := list(" password setpassword withpassword ").has(n.text)
			comparison := n.noun == "password" && op[0] != '(' && !quotedName
			return n.ifValue(s, v, barIf(fallback || setter && op[0] == '(' || comparison, wordLike))
		}
	case ",": // setenv("NAME", "value")
		opener := skipBack(s, n.start, func(c byte) bool { return isQuote(c) || isDotted(c) || c == '#' })
		if v := readValue(s, skipAny(s, i+1, " ")); quotedName && v.quoted && at(s, opener-1) == '(' {
			return n.ifValue(s, v, barIf(n.isConstant(), wordLike))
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
	field := s[start:end]
	if at(s, start-1) == '-' && at(s, end) == ' ' && list(" value body b secret-string ").has(field) {
		return end + 1
	}
	inSentence := s[i:start] == "" || s[i:start] == " " // "the password value: X"
	if op := skipAny(s, end, `"' `); oneOf(at(s, op), ":=") && !inSentence && list(" value parametervalue default ").has(field) {
		return skipAny(s, op+1, " ")
	}
	return 0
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

// afterBlank finds the value of a flag or a directive: --password X, ENV NAME X,
// requirepass X, PASSWORD 'X'.
func afterBlank(s string, n name, v value) secret {
	before, _ := wordBefore(s, n.start)
	directive := n.isCompound() && (list(" env set setx setenv ").has(before) || startsLine(s, n.start) && isLower(n.text[0]))
	netrc := n.text == "password" && strings.Contains(behind(s, n.start), "machine ") && strings.Contains(behind(s, n.start), "login ")
	switch {
	case n.noun == "identified":
		return identifiedBy(s, n, v.text)
	case at(v.text, 0) == '-' && !v.quoted:
		return secret{}
	case n.isFlag() && n.kind == maybeKey && n.noun == "auth":
		return afterUser(s, v, ":", madeUp, "")
	case n.isFlag():
		return n.ifValue(s, v, argumentBar(s, v))
	case v.quoted && s[v.start-1] != '`':
		return n.ifValue(s, v, barIf(n.isConstant() || startsLine(s, n.start) || before == "with", wordLike))
	case directive, netrc:
		return n.ifValue(s, v, barIf(endsLine(s, v.next), wordLike))
	}
	return secret{}
}

// identifiedBy finds X in SQL's IDENTIFIED [WITH plugin] BY 'X'.
func identifiedBy(s string, n name, nextWord string) secret {
	line, _, _ := strings.Cut(ahead(s, n.end)[n.end:], "\n")
	by := max(strings.Index(line, " BY "), strings.Index(line, " by "))
	if by < 0 || by > 0 && !strings.EqualFold(nextWord, "with") {
		return secret{}
	}
	v := readValue(s, n.end+by+len(" BY "))
	if isSQL := n.isConstant() || isQuote(at(s, n.start-2)) && v.quoted || at(s, v.next) == ';'; !isSQL {
		return secret{}
	}
	return v.ifAtLeast(s, nameLike, "a password in SQL")
}
