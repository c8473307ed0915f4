package redact

import "strings"

// nearby finds a value around i that can hardly be anything but a password. It
// catches the tables, logs and turns of phrase that no other rule knows.
func nearby(s string, i int) secret {
	const before, after = 80, 200
	isPart := func(c byte) bool { return isBare(c) && c < 0x80 && c != '|' }
	from := max(0, i-before)
	from += strings.LastIndexByte(s[from:i], '\n') + 1
	for start := from; start < min(len(s), i+after); start++ {
		end := skip(ahead(s, i), start, isPart)
		text := strings.TrimRight(s[start:end], ".,:;)")
		if (start == 0 || !isPart(s[start-1])) && isUnmistakable(text) {
			return secret{start, start + len(text), "a password"}
		}
		start = end
	}
	return secret{}
}

// isUnmistakable reports whether s has all that password rules ask for, and is no code.
func isUnmistakable(s string) bool {
	if mark := strings.IndexByte(s, '#'); mark > 0 && (isLower(at(s, mark+1)) || !has(s[:mark], isLower)) {
		return false // Class#method, PR#12a
	}
	return len(s) >= 8 && len(s) <= 40 && isAlnum(s[0]) && has(s, isUpper) && has(s, isLower) && has(s, isDigit) &&
		strings.ContainsAny(s, "!#$@") && !strings.ContainsAny(s, "()[]{}=:/.,_") && rate(s) >= madeUp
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
