package kotlin

import (
	"regexp"
	"strings"

	"github.com/memo/memo/internal/once"
)

// newer respells, at the same length, what came after the grammar or trips it.
var newer = once.Value[*strings.Replacer]{Make: func() *strings.Replacer {
	return strings.NewReplacer("fun interface ", "    interface ", "..<", ".. ", "actual va", "public va", `$$"`, `  "`)
}}

type linePatterns struct{ header, constructor, softKeyword, delegate, oneLineBody *regexp.Regexp }

var patterns = once.Value[linePatterns]{Make: func() linePatterns {
	return linePatterns{
		header:      regexp.MustCompile(`\bclass \w+(<.*>)?$`),
		constructor: regexp.MustCompile(`^(@\w+(\(.*\))? |\w+ )*constructor\b`),
		softKeyword: regexp.MustCompile(`^(final|open|data|value|inner|operator|internal|external|annotation|actual|expect)( [-+]?= |\.|\[)`),
		delegate:    regexp.MustCompile(`(\bobject|\bclass|^\)).*:.*( by [\w.]+) \{`),
		oneLineBody: regexp.MustCompile(`\{ (fun|val|var|override|const|private|internal|abstract|companion) .* \}`),
	}
}}

// mask mends the places where the grammar ends a statement too soon or too late.
func mask(text string) (string, []int) {
	out, p := []byte(newer.Get().Replace(text)), patterns.Get()
	blank := func(start, end int) { copy(out[start:end], strings.Repeat(" ", end-start)) }
	previous, previousEnd, next := "", 0, 0
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "//")
		start := next + len(code) - len(strings.TrimLeft(code, " \t"))
		if code, next = strings.TrimSpace(code), next+len(line); code == "" || code[0] == '*' || strings.HasPrefix(code, "/*") {
			continue
		}
		switch word, _, _ := strings.Cut(code, " "); {
		case strings.Contains(code, "constructor") && p.constructor.MatchString(code) && p.header.MatchString(previous):
			blank(previousEnd, start)
		case word == "->" && strings.HasSuffix(previous, ","):
			blank(previousEnd-1, previousEnd)
		case (word == "in" || word == "!in") && strings.Contains(code, "->") && !strings.HasSuffix(previous, "{") &&
			!strings.HasSuffix(previous, ",") && start > 0 && out[start-1] == ' ':
			out[start-1] = ';'
		case p.softKeyword.MatchString(code):
			out[start] = '_'
		}
		if strings.Contains(code, " by ") {
			if at := p.delegate.FindStringSubmatchIndex(code); at != nil {
				blank(start+at[4], start+at[5])
			}
		}
		if strings.Contains(code, " }") && p.oneLineBody.MatchString(code) {
			copy(out[start:], strings.ReplaceAll(string(out[start:start+len(code)]), " }", "\n}"))
		}
		previous, previousEnd = code, start+len(code)
	}
	return string(out), nil
}
