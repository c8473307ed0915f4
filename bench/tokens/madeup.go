package main

import (
	"math/rand/v2"
	"strings"
)

// madeUp returns seeded random text of the kinds that tokenize worst.
func madeUp(size int) []set {
	r := rand.New(rand.NewPCG(1, 2))
	letters := between('a', 'z')
	var sets []set
	for _, kind := range []struct{ name, alphabet string }{
		{"Hex", "0123456789abcdef"},
		{"Base64", letters + between('A', 'Z') + "0123456789+/"},
		{"Digits", "0123456789"},
		{"Random letters", letters},
		{"Random ASCII", between(' ', '~')},
		{"Punctuation", between('!', '/') + between(':', '@') + "[]{}`|\\_"},
		{"White space", "   \t\t\r\nx"},
		{"Random Han and Hangul", between(0x4e00, 0x9fff) + between(0xac00, 0xd7a3)},
		{"Emoji", between(0x1f300, 0x1f64f) + strings.Repeat("\u200d\ufe0f", 50)},
		{"Any character", between(0x80, 0xd7ff) + between(0xf900, 0xfffd)},
	} {
		alphabet := []rune(kind.alphabet)
		s := set{name: kind.name}
		for range maxSamples / 4 {
			var b strings.Builder
			for b.Len() < size {
				for range 1 + r.IntN(40) {
					b.WriteRune(alphabet[r.IntN(len(alphabet))])
				}
				b.WriteByte(" \n"[r.IntN(2)])
			}
			s.samples = append(s.samples, b.String())
		}
		sets = append(sets, s)
	}
	return sets
}

func between(first, last rune) string {
	var b strings.Builder
	for r := first; r <= last; r++ {
		b.WriteRune(r)
	}
	return b.String()
}
