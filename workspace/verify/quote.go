package verify

import (
	"bytes"
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/workspace"
)

// span is a range of a text's bytes.
type span struct{ start, end int }

// occurrences yields each place where the text has the quote, even inside a word.
func occurrences(text []byte, quote string) iter.Seq[span] {
	needle := normalize([]byte(quote))
	return func(yield func(span) bool) {
		for from := 0; from < len(text); from++ {
			at := bytes.Index(text[from:], needle)
			if from += at; at < 0 || !yield(span{from, from + len(needle)}) {
				return
			}
		}
	}
}

func (s span) isWhole(text []byte) bool {
	return !splitsWord(text, s.start) && !splitsWord(text, s.end)
}

// widen takes in the rest of the words at both ends, as far as a word can be long.
func (s span) widen(text []byte) span {
	isInside := func(at int) bool { return at < len(text) && !utf8.RuneStart(text[at]) || splitsWord(text, at) }
	for limit := max(s.start-maxComparable, 0); s.start > limit && isInside(s.start); {
		s.start--
	}
	for limit := s.end + maxComparable; s.end < limit && isInside(s.end); {
		s.end++
	}
	return s
}

// splitsWord reports whether an offset is inside a word, or a number such as 3.5.
func splitsWord(text []byte, at int) bool {
	before, beforeSize := utf8.DecodeLastRune(text[:at])
	after, afterSize := utf8.DecodeRune(text[at:])
	switch {
	case before == '.':
		before, _ = utf8.DecodeLastRune(text[:at-beforeSize])
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	case after == '.':
		after, _ = utf8.DecodeRune(text[at+afterSize:])
		return unicode.IsDigit(before) && unicode.IsDigit(after)
	}
	return joinsWords(before) && joinsWords(after)
}

// joinsWords is false in scripts whose spaces do not show where a word ends, so that a
// quote may start and end anywhere in them.
func joinsWords(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.In(r, unicode.Letter, unicode.Mn, unicode.Mc) &&
		!unicode.In(r, unicode.Common, unicode.Variation_Selector, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
			unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

// findQuote returns the first place where the quote stands as whole words, or else
// the first where it does not.
func findQuote(text []byte, quote string) (first span, whole, found bool) {
	for s := range occurrences(text, quote) {
		if s.isWhole(text) {
			return s, true, true
		}
		if !found {
			first, found = s, true
		}
	}
	return first, false, found
}

// QuoteSpans gives the first and last line, from 1, of each place where a file has
// the quote as whole words, or else of those where it has it inside a word.
func QuoteSpans(content []byte, quote string) (lines [][2]int) {
	text := Text(content)
	_, whole, _ := findQuote(text, quote)
	line, counted := 1, 0
	for s := range occurrences(text, quote) {
		if whole && !s.isWhole(text) {
			continue
		}
		line, counted = line+bytes.Count(text[counted:s.start], []byte("\n")), s.start
		these := [2]int{line, line + bytes.Count(text[s.start:max(s.end-1, s.start)], []byte("\n"))}
		if len(lines) == 0 || lines[len(lines)-1] != these {
			lines = append(lines, these)
		}
	}
	return lines
}

func pinQuote(e workspace.Evidence, content []byte, pin *workspace.Pin) *refusal {
	text := Text(content)
	at, whole, found := findQuote(text, e.Text)
	switch {
	case whole:
		pin.Line = 1 + bytes.Count(text[:at.start], []byte("\n"))
		return nil
	case found:
		no := refuse("%s has the text %q only as part of a longer word or number", e.Ref.Path, e.Text)
		at = at.widen(text)
		e.Text = workspace.CleanText(string(text[at.start:at.end]))
		no.hint = "a quote ends at a word's edge, as in " + e.String()
		return no
	}
	no := refuse("%s does not have the text %q", e.Ref.Path, e.Text)
	no.hint = nearLine(e, cutLines(text))
	return no
}

func (c *Checker) probeQuote(content []byte, cl claim) finding {
	text := Text(content)
	_, whole, found := findQuote(text, cl.Text)
	lost := failure(differs, "%s lost the text %q", cl.Ref.Path, cl.Text)
	if whole {
		return finding{}
	}
	if !found {
		return lost
	}
	lost.line = QuoteSpans(content, cl.Text)[0][0]
	if cl.pin.Line != 0 {
		return lost
	}
	// The first release, whose pins have no line, let a quote end inside a word. Such a
	// quote stands for the words that it was in.
	pinned, ok := c.pinnedFile(content, cl)
	if !ok {
		return failure(unreadable, "%s is now inside a longer word, and this clone lacks the file as it was pinned; cite whole words", cl)
	}
	old := Text(pinned)
	if _, wasWhole, _ := findQuote(old, cl.Text); wasWhole {
		return lost
	}
	words := map[string]bool{}
	for s := range occurrences(old, cl.Text) {
		s = s.widen(old)
		words[string(old[s.start:s.end])] = true
	}
	for s := range occurrences(text, cl.Text) {
		if s = s.widen(text); words[string(text[s.start:s.end])] {
			return finding{}
		}
	}
	return lost
}

// pinnedFile finds the file as a quote's writer had it, or failing that, as their
// commit has it with the quote.
func (c *Checker) pinnedFile(now []byte, cl claim) ([]byte, bool) {
	if hashFile(now) == cl.pin.FileHash {
		return now, true
	}
	content, _ := c.checkout.At(cl.pin.Commit).Read(cl.Ref.Path)
	if hashFile(content) != cl.pin.FileHash {
		for _, commit := range c.checkout.Revisions("", newestTried+oldestTried, cl.Ref.Path) {
			if later, _ := c.checkout.At(commit).Read(cl.Ref.Path); hashFile(later) == cl.pin.FileHash {
				return later, true
			}
		}
	}
	_, _, found := findQuote(Text(content), cl.Text)
	return content, found
}
