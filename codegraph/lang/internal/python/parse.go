package python

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// parse parses a file. One with errors is parsed again in pieces, so that an
// open bracket cannot swallow the definitions after it.
func parse(text string) (*syntax.Tree, error) {
	masked, cuts := survey(text)
	tree, err := grammar.Get().ParseMasked(text, masked)
	if err != nil || !tree.Damaged() {
		return tree, err
	}
	return grammar.Get().ParseMasked(text, masked, cuts...)
}

// survey finds the definitions that start a line, and blanks what the grammar
// is bad at: comments, a run of which takes it quadratic time, and line ends
// inside closed brackets, after which it can take an indentation for a block's.
func survey(text string) (masked string, cuts []int) {
	out := []byte(text)
	var lineEnds []int // pending until the bracket closes
	depth, decorated := 0, false
	for i := 0; i < len(text); i++ {
		if i == 0 || text[i-1] == '\n' {
			if line := text[i:]; hasAnyPrefix(line, "def ", "async def ", "class ") || line[0] == '@' && depth == 0 {
				if !decorated && i > 0 {
					cuts = append(cuts, i)
				}
				depth, lineEnds, decorated = 0, nil, line[0] == '@'
			}
		}
		switch text[i] {
		case '"', '\'':
			i = stringEnd(text, i, 0) - 1
		case '\\':
			i++
		case '#':
			for out[i] = ' '; i+1 < len(text) && text[i+1] != '\n'; out[i] = ' ' {
				i++
			}
		case '\n':
			if depth > 0 {
				lineEnds = append(lineEnds, i)
			}
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth = max(0, depth-1); depth == 0 {
				for _, at := range lineEnds {
					out[at] = ' '
				}
				lineEnds = lineEnds[:0]
			}
		}
	}
	return string(out), cuts
}

// stringEnd returns the offset after the string that opens at start. One that
// is not closed ends with its line, or if it is triple-quoted with the text.
// Strings nest inside the fields of an f-string.
func stringEnd(text string, start, nesting int) int {
	const maxNesting = 20
	before := text[max(0, start-3):start]
	prefix := strings.ToLower(before[len(strings.TrimRightFunc(before, isNameRune)):])
	formatted, fields := nesting < maxNesting && (prefix == "f" || prefix == "rf" || prefix == "fr"), 0
	quote := text[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\' && (!formatted || !hasAnyPrefix(text[i+1:], "{", "}")), fields == 0 && strings.HasPrefix(text[i:], "{{"):
			i++
		case formatted && text[i] == '{':
			fields++
		case fields > 0 && text[i] == '}':
			fields--
		case fields > 0 && (text[i] == '"' || text[i] == '\'') && (text[i-1] != ':' || !hasAnyPrefix(text[i+1:], "<", ">", "^")): // not a fill
			i = stringEnd(text, i, nesting+1) - 1
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		case text[i] == '\n' && len(quote) == 1:
			return i
		}
	}
	return len(text)
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// unwrap returns what is inside parentheses that only group.
func unwrap(n node) node {
	for isGroup(n) {
		n = n.First()
	}
	return n
}

func isGroup(n node) bool {
	return n.Is("parenthesized_expression", "parenthesized_list_splat") || n.Is("tuple_pattern", "tuple") && n.First().Exists() && !n.HasToken(",")
}

// plainString returns the content of a string that has no escapes or fields.
func plainString(n node) (text string, ok bool) {
	content := n.First().Next()
	if n.Kind() != "string" || content.Kind() != "string_content" || !content.IsLeaf() || content.Next().Kind() != "string_end" {
		return "", false
	}
	return content.Text(), true
}

// isDottedName reports whether a string is fit to keep as a name.
func isDottedName(text string) bool {
	return text != "" && len(text) < 200 && strings.IndexFunc(text, func(r rune) bool { return r != '.' && !isNameRune(r) }) < 0
}

func isNameRune(r rune) bool {
	return r == '_' || r >= 0x80 || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}
