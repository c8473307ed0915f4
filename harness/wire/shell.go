package wire

import "strings"

const unquoted = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@"

// shellQuote returns s as one word that the shell takes literally.
func shellQuote(s string) string {
	if s != "" && strings.Trim(s, unquoted) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// cutWord undoes shellQuote on the first word of command. It fails for any other
// spelling, so a word that it accepts has no expansion or operator in it.
func cutWord(command string) (word, rest string, ok bool) {
	var text strings.Builder
	quoted := false
	i := 0
	for ; i < len(command) && (quoted || command[i] != ' '); i++ {
		switch {
		case command[i] == '\'':
			quoted = !quoted
		case !quoted && strings.HasPrefix(command[i:], `\'`):
			i++
			fallthrough
		default:
			text.WriteByte(command[i])
		}
	}
	word = text.String()
	return word, strings.TrimPrefix(command[i:], " "), shellQuote(word) == command[:i]
}
