package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// parse parses text, and after an error tries again: with JSX's bare
// ampersands masked, and in pieces, so that the error spoils one declaration
// and not the rest of the file.
func (d dialect) parse(text string) (*syntax.Tree, error) {
	tokens := lex(text, nil)
	m := d.mask(tokens)
	tree, err := d.grammar().ParseMasked(text, m.String())
	if err == nil && d != plainTS && tree.Damaged() && m.maskAmpersands(d.grammar()) {
		tree, err = d.grammar().ParseMasked(text, m.String())
	}
	if err != nil || !tree.Damaged() {
		return tree, err
	}
	if cuts := declarationStarts(tokens); len(cuts) > 0 {
		return d.grammar().ParseMasked(text, m.String(), cuts...)
	}
	return tree, nil
}

// maskAmpersands hides each "&" in JSX text. A trial parse finds that text, with
// every "&" turned into "|", which is valid both there and in code.
func (m *masker) maskAmpersands(grammar *syntax.Grammar) (found bool) {
	if !strings.Contains(strings.ReplaceAll(m.String(), "&&", ""), "&") {
		return false
	}
	trial, err := grammar.ParseMasked(m.src, strings.ReplaceAll(m.String(), "&", "|"))
	for i := 1; err == nil && i < trial.Len(); i++ {
		if n := trial.At(i); n.Is("jsx_text", "string") {
			found = m.replace(n.Start(), n.End(), '&', '_') || found
		}
	}
	return found
}

// declarationStarts returns the offsets at which a top-level declaration, with
// its comments, seems to start. Where the brackets do not balance, only the
// indentation can tell.
func declarationStarts(t *tokens) []int {
	var outside, all []int
	depth, decorated := 0, false
	for i, tok := range t.list {
		if i > 0 && t.src[tok.start-1] == '\n' && startsDeclaration(t.text(i)) && !isModifier(t.text(i-1)) && !decorated {
			all = append(all, int(t.at(i-1).end))
			if depth == 0 {
				outside = append(outside, int(t.at(i-1).end))
			}
		}
		if text := t.text(i); depth == 0 && (text == "@" || text == "class") {
			decorated = text == "@"
		}
		depth += t.nesting(i)
	}
	if depth == 0 {
		return outside
	}
	return all
}

func startsDeclaration(word string) bool {
	return word == "@" || word == "import" || isModifier(word) || declaredKind(word) != ""
}

func isModifier(word string) bool {
	switch word {
	case "export", "default", "declare", "abstract", "async":
		return true
	}
	return false
}

// declaredKind returns the kind of symbol that a keyword declares, or "".
func declaredKind(keyword string) string {
	switch keyword {
	case "const", "let", "var":
		return "variable"
	case "function", "class", "interface", "type", "enum":
		return keyword
	}
	return ""
}
