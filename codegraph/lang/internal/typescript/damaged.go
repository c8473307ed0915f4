package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/extract"
)

// isDamaged reports whether the tree cannot be trusted to say what a
// declaration holds and where it ends.
func (f *fingerprinter) isDamaged(p part) bool {
	return !p.decl.Exists() || !f.isSound(p.whole)
}

// isSound reports whether n parsed, and what follows it is not its own tail,
// cut off by the parser's recovery.
func (f *fingerprinter) isSound(n node) bool {
	if n.HasError() {
		return false
	}
	if !n.Root().HasError() {
		return true
	}
	next := n.Next()
	for isComment(next) || next.Token() == ";" {
		next = next.Next()
	}
	return next.Kind() != "ERROR" && !next.IsMissing() && (!next.Exists() || next.OpensLine() && f.indent(next.Start()) <= f.indent(n.Start()))
}

// damaged hashes a declaration by the lexer alone, with all that could belong
// to it.
func (f *fingerprinter) damaged(p part) {
	start, end := f.extent(p.whole)
	f.hashed += end - start
	f.looseTokens(lex(f.tree.Source[start:end], func(offset int) bool {
		// In JSX text, "//" starts no comment, and only the parser knows.
		return f.dialect == plainTS || isComment(f.tree.LeafAt(start+offset))
	}))
}

// extent returns the range from n to the next sound declaration beside it.
func (f *fingerprinter) extent(n node) (start, end int) {
	first := firstDecorator(n)
	for prev := first.Prev(); prev.Kind() == "ERROR" && prev.EndLine() == first.Line(); prev = prev.Prev() {
		first = prev
	}
	margin := f.indent(first.Start())
	for next := n.Next(); next.Exists(); next = next.Next() {
		if f.opensDeclaration(next) && f.indent(next.Start()) <= margin {
			return first.Start(), next.Start()
		}
	}
	return first.Start(), n.Root().End()
}

func (f *fingerprinter) opensDeclaration(n node) bool {
	if !n.OpensLine() || n.Kind() == "ERROR" {
		return false
	}
	if n.Parent().Kind() == "class_body" {
		return isMethod(n) || n.Kind() == "decorator"
	}
	return startsDeclaration(n.Text()[:wordLength(n.Text())])
}

func (f *fingerprinter) looseTokens(t *tokens) {
	var opened []string // for each open bracket, the word before it
	closed := ""
	first := 0
	for t.text(first) == "export" || first == 1 && t.text(first) == "default" {
		first++
	}
	for i := first; i < len(t.list); i++ {
		if t.text(i) == ";" {
			if len(opened) > 0 && opened[len(opened)-1] == "for" || isNeededSemicolon(t, i, closed) {
				f.Add(extract.Code, ";")
			}
		} else if !isOptionalPunctuation(t, i) {
			f.looseToken(t, i)
		}
		closed = ""
		if nesting := t.nesting(i); nesting > 0 {
			opened = append(opened, t.text(i-1))
		} else if nesting < 0 && len(opened) > 0 {
			closed, opened = opened[len(opened)-1], opened[:len(opened)-1]
		}
	}
}

func (f *fingerprinter) looseToken(t *tokens, i int) {
	s, text := f.symbol, t.text(i)
	switch kind := t.at(i).kind; {
	case kind == stringToken && isLooseKey(t, i):
		f.Add(extract.Code, unquote(text))
	case kind == stringToken:
		f.Add(extract.Text, unquote(text))
	case kind == numberToken:
		f.Add(extract.Code, canonicalNumber(text))
	case text == s.own && (t.text(i-1) != "." || s.owner != "" && t.text(i-2) == "this"):
		f.Add(extract.OwnName, "")
	case text == s.owner && t.text(i-1) != ".":
		f.Add(extract.OwnerName, "")
	default:
		f.Add(extract.Code, text)
	}
	switch text {
	case "return", "break", "continue", "yield":
		if next := t.text(i + 1); t.at(i+1).opensLine || next == ";" || next == "}" {
			f.Add(extract.Mark, ";")
		}
	}
}

func isLooseKey(t *tokens, i int) bool {
	name := unquote(t.text(i))
	return t.text(i+1) == ":" && (t.text(i-1) == "{" || t.text(i-1) == ",") && name != "" && wordLength(name) == len(name)
}

// isNeededSemicolon reports whether the code would join up without the
// semicolon at i. closed is the word before the brackets that end just there.
func isNeededSemicolon(t *tokens, i int, closed string) bool {
	if closed == "if" || closed == "for" || closed == "while" || t.text(i-1) == "else" {
		return true
	}
	next := t.text(i + 1)
	return next != "" && t.text(i-1) != "{" && strings.ContainsAny(next[:1], "([`+-/*")
}

func isOptionalPunctuation(t *tokens, i int) bool {
	switch prev, next := t.text(i-1), t.text(i+1); t.text(i) {
	case ",":
		return prev != "," && prev != "[" && (t.nesting(i+1) < 0 || next == ">")
	case "|":
		return prev == "=>" || prev == "extends" || len(prev) == 1 && strings.ContainsAny(prev, "=:(<[,?")
	case "(":
		return t.at(i+1).kind == wordToken && t.text(i+2) == ")" && t.text(i+3) == "=>"
	case ")":
		return t.at(i-1).kind == wordToken && t.text(i-2) == "(" && next == "=>"
	}
	return false
}
