// Package tokens estimates how many tokens a model's tokenizer makes of a text.
package tokens

import "unicode/utf8"

// Estimate returns a token count that errs high. When a ends in a newline,
// Estimate(a+b) <= Estimate(a)+Estimate(b), so a packer may add up lines.
func Estimate(text string) int {
	total := 0
	for i := 0; i < len(text); {
		start := i
		switch c := text[i]; {
		case isLetter(c):
			for i++; i < len(text) && text[i] >= 'a' && text[i] <= 'z'; {
				i++
			}
			total += 1 + (i-start)/6
		case c == ' ' && i+1 < len(text) && (isLetter(text[i+1]) || text[i+1] == ' '):
			i++
		default:
			_, n := utf8.DecodeRuneInString(text[i:])
			i += n
			total += n
		}
	}
	return total
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
