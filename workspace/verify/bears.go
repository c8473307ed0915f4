package verify

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
)

// BearsOn reports whether evidence that holds can verify the text. It keeps one passing
// command, or any two words of the user's, from verifying every text.
func BearsOn(e workspace.Evidence, text string) bool {
	switch e.Kind {
	case workspace.RanEvidence:
		return namesCommand(text, e.Text)
	case workspace.SaidEvidence:
		return restates(text, e.Text)
	}
	return e.Kind != workspace.ReferenceEvidence
}

// Words that carry no subject, that make a rule, that forbid, and that let a forbidding
// clause ask for something ("never push without tests"), in the commonest languages.
const (
	grammarWords = " yes yeah yep ok okay sure right correct true fine good great thanks thank please confirm confirmed agree agreed exactly sounds ahead user " +
		"der die das den dem ein eine einen und oder wir ich du ist sind mit für von zu im auf bitte ja " +
		"el la los las un una y o de del en con por para que es favor sí le les des une et ou du au pour avec nous est oui plaît " +
		"os um uma e em com sim il di per и в на с мы это для да пожалуйста 的 了 我 们 请 是 好 对 "
	ruleWords = " always only prefer prefers use uses must should remember instead rule convention " +
		"immer nur benutze benutzen verwende verwenden nutzen siempre solo sólo usa usamos prefiero toujours seulement uniquement utilise utilisons préfère " +
		"sempre só apenas prefiro usiamo всегда только используй используем предпочитаю 总是 一律 只 用 必须 记住 必ず 常に 使 항상 사용 "
	forbiddingWords = negations + "shouldnt mustnt nobody none nothing nor stop ban banned forbid forbids forbidden prohibited disallowed avoids omit skip dislikes instead rather out off " +
		"nicht nie niemals kein keine keinen verboten nunca jamás prohibido evita pas jamais interdit não non mai не нет никогда нельзя запрещено " +
		"别 禁止 勿 避免 ない ません 않 마세요 말 금지 "
	exceptionWords = " without unless until before ohne bevor sin antes sans avant sem без "
)

// restates reports whether a text is mostly made of a quote's words, or has enough of
// them to be that statement reworded. It goes by words, so it cannot follow a
// translation that shares none.
func restates(text, quote string) bool {
	written, said := subjects(text), subjects(quote)
	shared := keep(written, func(term string) bool { return hasSubject(said, term) })
	isRule := hasAny(quote, ruleWords) || hasAny(quote, forbiddingWords)
	switch {
	case SameWords(text, quote):
		return true
	case len(shared) == 0, changesNumbers(text, quote), changesHead(text, quote, isRule), swapsSides(text, quote),
		forbids(quote, shared) && !hasAny(text, forbiddingWords),
		forbids(text, shared) && isRule && !hasAny(quote, forbiddingWords):
		return false
	case 2*len(shared) > len(written):
		return true
	}
	telling := keep(shared, func(term string) bool { return !isListed(term, taskStems) })
	return 4*len(shared) >= len(said) && (isRule || len(telling) >= 2)
}

// subjects returns the stems of the words that say what a text is about.
func subjects(text string) (list []string) {
	var spaced strings.Builder
	for _, word := range words(text) {
		r, _ := utf8.DecodeRuneInString(word)
		switch {
		case unicode.Is(unicode.Hiragana, r), isListed(word, grammarWords+ruleWords+forbiddingWords+exceptionWords):
			spaced.WriteByte(' ')
		case unspaced(r):
			spaced.WriteString(word)
		default:
			spaced.WriteString(" " + word + " ")
		}
	}
	for _, term := range terms.Weigh(spaced.String()) {
		r, size := utf8.DecodeRuneInString(term.Term)
		if term.Weight == 1 && !terms.IsStopWord(term.Term) && (size < len(term.Term) || unicode.IsDigit(r)) {
			list = append(list, term.Term)
		}
	}
	return list
}

// hasSubject allows for the endings of languages that are not stemmed.
func hasSubject(list []string, term string) bool {
	const stem = 6
	head := func(s string) string { return string([]rune(s)[:min(stem, utf8.RuneCountInString(s))]) }
	return slices.ContainsFunc(list, func(other string) bool { return head(other) == head(term) })
}

// taskStems come up in any request, so sharing them says little.
const taskStems = " bug build check error fail file issu problem run test "

func isListed(word, list string) bool { return strings.Contains(list, " "+word+" ") }

// hasAny finds a word of the list, which in Chinese, Japanese and Korean may be part of a run.
func hasAny(text, list string) bool {
	typed := words(text)
	return slices.ContainsFunc(strings.Fields(list), func(word string) bool {
		r, _ := utf8.DecodeRuneInString(word)
		return slices.Contains(typed, word) || (unspaced(r) || unicode.Is(unicode.Hangul, r)) && strings.Contains(text, word)
	})
}

// forbids reports whether the text denies the subjects wherever it speaks of them.
func forbids(text string, about []string) bool {
	for clause := range strings.FieldsFuncSeq(text, endsClause) {
		speaks := slices.ContainsFunc(subjects(clause), func(term string) bool { return hasSubject(about, term) })
		if speaks && (!hasAny(clause, forbiddingWords) || hasAny(clause, exceptionWords+"instead rather out off")) {
			return false
		}
	}
	return true
}

// changesHead reports whether the text has a verb or subject of its own, as "Delete the
// failing test" has. Those come first, except in the scripts that it passes over. A rule
// may be given a verb ("Install with pnpm"), and a passive sentence its subject.
func changesHead(text, quote string, isRule bool) bool {
	const framing, linking = " want ask said sai say team project repo ", "is are was were"
	written := keep(subjects(text), func(term string) bool { return !isListed(term, framing) })
	said := subjects(quote)
	if len(written) == 0 || strings.ContainsFunc(written[0], func(r rune) bool { return unspaced(r) || unicode.Is(unicode.Hangul, r) }) {
		return false
	}
	if hasSubject(said, written[0]) {
		isName := isListed(words(quote)[0], " the a an ") && len(said) <= 2 && !isRule && !hasAny(quote, linking)
		return isName && len(written) > len(said)
	}
	keepsHead := slices.ContainsFunc(strings.FieldsFunc(quote, endsClause), func(clause string) bool {
		about := subjects(clause)
		return len(about) > 0 && hasSubject(written, about[0]) && !isListed(about[0], taskStems)
	})
	return !keepsHead || !isRule && !hasAny(text, linking)
}

// swapsSides reports whether the text chooses what the quote turns down.
func swapsSides(text, quote string) bool {
	chosen, refused := sides(text)
	saidChosen, saidRefused := sides(quote)
	meet := func(a, b []string) bool {
		return slices.ContainsFunc(a, func(term string) bool { return hasSubject(b, term) })
	}
	return meet(chosen, saidRefused) && (meet(refused, saidChosen) || !meet(chosen, saidChosen) && !hasAny(text, forbiddingWords))
}

// sides parts the subjects of "A instead of B", and leaves out those that are on both.
func sides(text string) (chosen, refused []string) {
	const turns = " instead rather over not dont never statt anstatt nicht вместо "
	var before, after []string
	for clause := range strings.FieldsFuncSeq(text, endsClause) {
		list := words(clause)
		i := slices.IndexFunc(list, func(word string) bool { return isListed(word, turns) })
		if i < 0 {
			i = len(list)
		}
		before, after = append(before, subjects(strings.Join(list[:i], " "))...), append(after, subjects(strings.Join(list[i:], " "))...)
	}
	return keep(before, func(term string) bool { return !hasSubject(after, term) }), keep(after, func(term string) bool { return !hasSubject(before, term) })
}

func changesNumbers(text, quote string) bool {
	written, said := statementOf(text).numbers, statementOf(quote).numbers
	return len(written) > 0 && len(said) > 0 && !slices.ContainsFunc(written, func(n string) bool { return slices.Contains(said, n) })
}

// SameWords reports whether two texts differ only in case, spacing and punctuation.
func SameWords(a, b string) bool { return slices.Equal(words(a), words(b)) }
