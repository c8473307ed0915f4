package verify

import (
	"slices"
	"unicode"

	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
)

// Compare finds texts that say nearly the same, and those that do but for a
// number, a negation or the last word.
func Compare(a, b string) workspace.Likeness {
	x, y := statementOf(a), statementOf(b)
	shared := len(keep(x.topic, func(term string) bool { return slices.Contains(y.topic, term) }))
	overlap := 2 * float64(shared) / float64(max(len(x.topic)+len(y.topic), 1))
	otherNumbers := len(x.numbers) > 0 && len(y.numbers) > 0 && !slices.Equal(x.numbers, y.numbers)
	switch {
	case endsOtherwise(words(a), words(b)) && shared < min(len(x.topic), len(y.topic)):
		return workspace.Contradiction
	case overlap < 0.7:
		return workspace.Unrelated
	case otherNumbers || x.negated != y.negated:
		return workspace.Contradiction
	}
	return workspace.NearDuplicate
}

// endsOtherwise is true of "totals are in cents" and "totals are in dollars".
func endsOtherwise(a, b []string) bool {
	last := len(a) - 1
	return last >= 3 && len(a) == len(b) && slices.Equal(a[:last], b[:last])
}

type statement struct {
	topic   []string
	numbers []string
	negated bool
}

func statementOf(text string) statement {
	var s statement
	for _, word := range words(text) {
		if isNegation(word) || word == "false" || word == "disabled" {
			s.negated = !s.negated
		} else if unicode.IsDigit(rune(word[0])) {
			s.numbers = append(s.numbers, word)
		}
	}
	ignored := terms.Query(negations + "false disabled always true enabled")
	s.topic = keep(terms.Query(text), func(term string) bool {
		return !slices.Contains(ignored, term) && !unicode.IsDigit(rune(term[0]))
	})
	slices.Sort(s.numbers)
	return s
}
