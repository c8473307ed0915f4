// Package textfmt shortens text and spells numbers for messages, the same way everywhere.
package textfmt

import (
	"strings"
	"unicode/utf8"
)

// Head is the first n characters of s.
func Head(s string, n int) string {
	for at := range s {
		if n--; n < 0 {
			return s[:at]
		}
	}
	return s
}

// HeadBytes is as many whole characters of s as fit in n bytes.
func HeadBytes(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:max(n, 0)]
}

// Clip is s in at most n characters. The last is an ellipsis if any were cut.
func Clip(s string, n int) string {
	if head := Head(s, n); len(head) == len(s) || n < 1 {
		return head
	}
	return Head(s, n-1) + "…"
}

// OneLine turns each run of white space into one space, and trims the ends.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Commit is a commit's id as git abbreviates it.
func Commit(id string) string { return Head(id, 7) }

// ShellWord returns s as one word that a POSIX shell takes literally.
func ShellWord(s string) string {
	if s != "" && strings.Trim(s, ShellPlain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

// ShellPlain is the characters that [ShellWord] leaves unquoted.
const ShellPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@"
