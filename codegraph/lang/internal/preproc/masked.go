package preproc

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// Captures lists those that this package makes.
const Captures = "masked directive dynamic attribute definition.class name body"

// IsMasked reports whether a node is code that was masked as a comment.
func IsMasked(n syntax.Node) bool {
	return n.Kind() == "comment" && !strings.HasPrefix(n.Text(), "/")
}

// Describe says what a masked node is: a directive, perhaps with a branch that was
// not parsed, a statement, or else part of the declaration that follows.
func (d Dialect) Describe(n syntax.Node, capture scoped.Capture) {
	text := strings.TrimSpace(n.Text())
	directive, isDirective := strings.CutPrefix(text, "#")
	directive = strings.TrimSpace(directive)
	switch {
	case isDirective && strings.HasPrefix(strings.TrimPrefix(directive, "end"), "region"):
		capture(scoped.As("directive", n))
		return
	case isDirective:
		capture(scoped.As("directive", n))
	case !strings.HasSuffix(text, ";"):
		capture(scoped.As("attribute", n))
	}
	capture(scoped.As("masked", n))
	if strings.HasPrefix(directive, "el") && isDirective {
		if slices.ContainsFunc(d.Tokens(directive)[1:], func(t Token) bool { return t.OpensLine }) {
			capture(scoped.As("dynamic", n))
		}
	}
}

// Tokens returns those of a text that are no comments.
func (d Dialect) Tokens(text string) []Token {
	return slices.DeleteFunc(slices.Collect(d.Scan(text)), func(t Token) bool { return t.Kind == Comment })
}

// Spell returns a text's tokens without its layout and comments. Strings that the
// compiler joins are joined, since a formatter splits long ones.
func (d Dialect) Spell(text string) string {
	if text == "" {
		return ""
	}
	if kind, size := d.next(text); size == len(text) && kind != Number {
		return text
	}
	var out []byte
	var before Token
	tokens := d.Tokens(text)
	for i, t := range tokens {
		switch {
		case d == CSharp && t.Text == "+" && Joins(before.Text, textAt(tokens, i+1)):
			continue
		case t.Kind == Number:
			t.Text = strings.ToLower(t.Text)
		case Joins(before.Text, t.Text) && !endsInCode(before.Text):
			out, before = append(out[:len(out)-1], t.Text[strings.IndexByte(t.Text, '"')+1:]...), t
			continue
		}
		if len(out) > 0 {
			out = append(out, ' ')
		}
		out, before = append(out, t.Text...), t
	}
	return string(out)
}

// Joins reports whether two tokens are plain strings, or both verbatim ones.
func Joins(a, b string) bool {
	if strings.HasPrefix(a, "@") && strings.HasPrefix(b, "@") {
		a, b = a[1:], b[1:]
	}
	isPlain := func(s string) bool {
		return len(s) > 1 && s[0] == '"' && s[len(s)-1] == '"' && !strings.HasPrefix(s, `"""`)
	}
	return isPlain(a) && isPlain(b)
}

// endsInCode reports whether a string ends in an escape that a digit would extend.
func endsInCode(literal string) bool {
	text := literal[:len(literal)-1]
	return strings.HasSuffix(strings.TrimRight(text, "0123456789abcdefABCDEF"), `\x`) ||
		strings.HasSuffix(strings.TrimRight(text, "01234567"), `\`) && !strings.HasSuffix(text, `\`)
}

// Names returns the names that some tokens start from, each with its members: "a.b".
func Names(tokens []Token) (names []string) {
	const longest = 200
	isOpen := false // the last name may go on
	for i, t := range tokens {
		switch before := textAt(tokens, i-1); {
		case t.Kind != Word:
			isOpen = isOpen && (t.Text == "." || t.Text == "::")
		case before == "#" || before == "->":
			isOpen = false
		case isOpen && tokens[i-1].Kind != Word && len(names[len(names)-1]) < longest:
			names[len(names)-1] += "." + t.Text
		case before != ".":
			names, isOpen = append(names, t.Text), true
		}
	}
	return names
}
