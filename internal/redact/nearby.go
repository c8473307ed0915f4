package redact

import "strings"

// nearby finds a value around the name that can hardly be anything but a
// password. It catches the tables, logs and turns of phrase that no other rule knows.
func nearby(s string, n name) secret {
	const before, after = 80, 160
	if n.endsPath(s) && n.kind != password {
		return secret{}
	}
	from := max(0, n.start-before)
	from += strings.LastIndexByte(s[from:n.start], '\n') + 1
	s = ahead(s, n.end)
	for start := from; start < min(len(s), n.end+after); start++ {
		end := skip(s, start, isPasswordPart)
		if end-start >= 8 && !isPasswordPart(at(s, start-1)) && at(s, end) != '(' {
			text := strings.TrimRight(s[start:end], ".")
			v := value{text: text, start: start, end: start + len(text), next: start + len(text)}
			if isUnmistakable(text) || n.kind == password && start > n.end && answers(s, n, v) {
				return secret{v.start, v.end, "a password"}
			}
		}
		start = end
	}
	// A generated password may hold any mark, so it is taken only from the end of the line.
	line, _, _ := strings.Cut(s[n.end:], "\n")
	if cut := strings.LastIndex(line, ": "); n.kind == password && cut >= 0 {
		if text := strings.TrimRight(line[cut+2:], "\r"); isGenerated(text) && has(text, isDigit) && strings.ContainsAny(text, "!#$%&*?@") && !has(text, isQuote) {
			return secret{n.end + cut + 2, n.end + cut + 2 + len(text), "a password"}
		}
	}
	return secret{}
}

// answers reports whether v, somewhere after the word "password", is set out as its value.
func answers(s string, n name, v value) bool {
	if !has(v.text, isDigit) {
		return false
	}
	sameLine := !strings.Contains(s[n.end:v.start], "\n")
	word, _ := wordBefore(s, v.start)
	mark := at(s, skipBack(s, v.start, func(c byte) bool { return c <= ' ' })-1)
	inHeading := oneOf(at(s, skipAny(s, n.end, " ")), "|,") || at(s, n.start-1) == ','
	switch {
	case sameLine && isQuote(mark): // a test types it into a form
		return containsAny(s[max(0, v.start-8):v.start], "fill(", "type(", "eys(") && rate(v.text) >= madeUp
	case sameLine:
		return (oneOf(mark, ",:(-") || list(" is was ").has(word)) && isUpper(v.text[0]) && isWordAndNumber(v.text)
	case inHeading && oneOf(mark, "|,"): // of a table
		return v.endsClause(s) && isWordAndNumber(v.text)
	}
	return mark == ':' && startsLine(s, v.start) && endsLine(s, v.end) && isRandom(v.text)
}

// afterAccount finds X in "admin / X" and "root:X".
func afterAccount(s string, n name) secret {
	i := skipAny(s, n.end, " ")
	if !oneOf(at(s, i), "/:") || oneOf(at(s, n.start-1), "/.") || !accounts.has(n.text) {
		return secret{}
	}
	v := readValue(s, skipAny(s, i+1, " "))
	if v.endsClause(s) && looksLikePassword(v.text) {
		return secret{v.start, v.end, "a password"}
	}
	return secret{}
}

func isPasswordPart(c byte) bool { return isBare(c) && c < 0x80 && !oneOf(c, "|,;:=()<>") }

// unannounced finds an unmistakable password that starts at i, where programs
// and functions that no rule knows tend to take one.
func unannounced(s string, i int) secret {
	const what = "a password"
	open := i
	if isQuote(at(s, i-1)) {
		open--
	}
	if !oneOf(at(s, open-1), " ,:(") {
		return secret{}
	}
	text := s[i:skip(ahead(s, i), i, isPasswordPart)]
	if !isUnmistakable(text) {
		return secret{}
	}
	end := skipBack(s, open, isBlank)
	previous := s[skipBack(s, end, func(c byte) bool { return c > ' ' }):end]
	argument := open < i && oneOf(at(s, end-1), ",(") && (!all(text, isName) || oneOf(at(s, i+len(text)+1), ")."))
	afterFlag := len(previous) <= 4 && oneOf(at(previous, 0), "-/") && has(previous, isLetter) || list(" send community ").has(previous)
	if argument || afterFlag {
		return secret{i, i + len(text), what}
	}
	return secret{}
}

// isUnmistakable reports whether s is a word disguised as people disguise them,
// or has all that password rules ask for, and is no code.
func isUnmistakable(s string) bool {
	if len(s) < 8 || len(s) > 40 || !isAlnum(s[0]) || !has(s, isDigit) || !has(s, isLower) || strings.ContainsAny(s, "[]{}/._") {
		return false
	}
	if isLower(s[0]) && has(s, isUpper) && (isVariable(s) || oneOf(s[len(s)-1], "$0123456789") && all(s[:len(s)-1], isAlnum)) {
		return false // user1Name$, arg0AtIndex2
	}
	if mark := strings.IndexAny(s, "#$@"); mark > 0 && mark+1 < len(s) {
		// Class#method2, PR#12a, Outer$Inner1, Object@1b6d3586
		before, after := s[:mark], s[mark+1:]
		if s[mark] == '#' && (isLower(after[0]) || !has(before, isLower)) || s[mark] == '$' && all(before, isLetter) && (isUpper(after[0]) || len(after) <= 2) ||
			s[mark] == '@' && len(after) > 5 && all(after, isHex) {
			return false
		}
	}
	marked := has(s, isUpper) && strings.ContainsAny(s, "!#$@")
	return (marked || isLeet(s)) && rate(s) >= madeUp
}

func looksLikePassword(s string) bool { return isNoName(s) || isUpper(at(s, 0)) && isWordAndNumber(s) }

// isNoName reports whether s is a password that could not be a product, as Office365 could.
func isNoName(s string) bool { return isUnmistakable(s) || isScrambled(s) }

// isWordAndNumber reports whether s is one word and a number: Seagull1999.
func isWordAndNumber(s string) bool {
	end := skip(s, 1, isLower)
	word, number := s[:end], s[end:]
	return len(word) >= 4 && len(number) >= 2 && all(number, isDigit) && !numbered.has(word) && !sizes.has(number) && !ordinary.has(word)
}

// afterForeignNoun finds a made-up value soon after the word for a password in
// another language than English, if that word is at i.
func afterForeignNoun(s string, i int) secret {
	for _, noun := range [...]string{"Passwort", "Kennwort", "contraseña", "Contraseña", "passe ", "senha", "Senha", "wachtwoord", "пароль", "Пароль", "密码", "密碼", "パスワード", "비밀번호"} {
		if s[i] != noun[0] || !strings.HasPrefix(s[i:], noun) {
			continue
		}
		for start := i + len(noun); start < min(len(s), i+60) && s[start] != '\n'; start++ {
			end := skip(ahead(s, i), start, func(c byte) bool { return isBare(c) && c < 0x80 })
			v := readValue(s[:end], start)
			if hit := v.ifAtLeast(s, madeUp, "a password"); hit.found() && isAlnum(s[start]) && has(v.text, isDigit) {
				return hit
			} else if isAlnum(s[start]) {
				start = end - 1
			}
		}
	}
	return secret{}
}
