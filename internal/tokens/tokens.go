// Package tokens estimates how many tokens a model makes of a text, erring high.
//
// It cuts the text wherever a real tokenizer might, spells each chunk with the
// pieces that several tokenizers have in common, and adds a margin.
// docs/benchmarks.md has the calibration.
package tokens

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/memo/memo/internal/tokens/internal/vocab"
)

// Costs are in hundredths of a token.
const (
	token = 100
	// wholeCost is for a chunk that is one piece. Its margin is for tokenizers
	// that are not published.
	wholeCost = 108
	// pieceCost is for each piece of any other chunk, which a tokenizer's merges
	// may cut less luckily than the longest match does.
	pieceCost = 130
)

// Estimate returns a token count that errs high. When a ends in a newline,
// Estimate(a+b) <= Estimate(a)+Estimate(b), so a packer may add up lines.
func Estimate(text string) int {
	total := 0
	for line := range strings.Lines(text) {
		cost := lineCost(line)
		// Some tokenizers normalize first, which can make a text longer.
		if !norm.NFKC.IsNormalString(line) {
			cost = max(cost, lineCost(norm.NFKC.String(line)))
		}
		total += cost
	}
	return (total + token - 1) / token
}

func lineCost(line string) int {
	total := 0
	for line != "" {
		n := chunkLength(line)
		total += chunkCost(line[:n])
		if line[n-1] == '\'' && splitsAsContraction(line[n:]) {
			total += token
		}
		line = line[n:]
	}
	return total
}

func chunkCost(chunk string) int {
	if classOf(chunk[0]) == digit {
		return (len(chunk) + 1) / 2 * wholeCost
	}
	pieces := 0
	for rest := chunk; rest != ""; pieces++ {
		rest = rest[vocab.Longest(rest):]
	}
	if pieces == 1 {
		return wholeCost
	}
	return min(pieces*pieceCost, len(chunk)*wholeCost)
}

// splitsAsContraction reports whether a word after a quote loses its start to
// it: tokenizers read 'status' as 's, tatus.
func splitsAsContraction(word string) bool {
	return len(word) > 2 && classOf(word[1]) == lower && strings.IndexByte("stmdrvl", word[0]|0x20) >= 0
}

type class int

const (
	lower class = iota
	upper
	digit
	blank
	control
	mark
	wide
)

func classOf(c byte) class {
	switch {
	case c-'a' < 26:
		return lower
	case c-'A' < 26:
		return upper
	case c-'0' < 10:
		return digit
	case c == ' ' || c == '\t':
		return blank
	case c < ' ':
		return control
	case c < utf8.RuneSelf:
		return mark
	}
	return wide
}

// chunkLength returns the length of the word, number, run of marks or run of
// blanks that s starts with. A word or marks take one space before them along.
func chunkLength(s string) int {
	start := 0
	if s[0] == ' ' && len(s) > 1 {
		if next := classOf(s[1]); next != blank && next != digit && next != control {
			start = 1
		}
	}
	end := runEnd(s, start, classOf(s[start]))
	switch classOf(s[start]) {
	case upper:
		if end == start+1 {
			return runEnd(s, end, lower)
		}
		if end < len(s) && classOf(s[end]) == lower {
			return end - 1 // HTTP, Server
		}
	case blank:
		return max(1, end-1)
	case control:
		return 1
	}
	return end
}

func runEnd(s string, i int, of class) int {
	for i < len(s) && classOf(s[i]) == of {
		i++
	}
	return i
}
