// Package shell finds a POSIX shell, and writes and reads back single words of
// its commands.
package shell

import "strings"

const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@"

// Quote returns s as one word that the shell takes literally.
func Quote(s string) string {
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// Cut undoes Quote on the first word of command. It fails for any other
// spelling, so a word that it accepts has no expansion or operator in it.
func Cut(command string) (word, rest string, ok bool) {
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
	return word, strings.TrimPrefix(command[i:], " "), Quote(word) == command[:i]
}
