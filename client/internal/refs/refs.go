// Package refs finds the paths and symbols that Markdown names, and looks them up
// among the files of a commit or a work tree.
//
// [In] goes by spelling alone, so much of what it returns is no reference to this
// repo: "import/export" is spelled like a path, and `true` like a symbol. Only a
// look-up tells. [Files.Evidence] does both kinds:
//
//	files := refs.NewFiles(tree.Paths())
//	files.Evidence(refs.In(block), "docs", declared) // src/cart.ts#total
package refs

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/internal/once"
)

// Form is how a reference is written.
type Form int

// The forms of reference.
const (
	Quoted Form = iota // all of a code span
	Prose              // a word of a sentence
	Link               // a link's target
	Import             // @path, which harnesses load
	Drawn              // an entry of a drawing of folders
)

// Ref is something that is spelled like a path, a symbol, or both: `cart.total`
// may be either, and `src/cart.ts#total` is a symbol of a file.
type Ref struct {
	Form   Form
	Text   string // as written
	Offset int    // of Text in the document
	// Path has no anchor or line number. It may start with "/", "./" or "../", end
	// with "/", or be a glob. That of a Drawn entry starts with its parents.
	Path string
	// Symbol has dots between its parts, and no arguments. It starts with a dot
	// where the text leaves out the owner, as in `.total()`.
	Symbol string
	// File is the path that the text says the symbol is in.
	File string
	// Before and After are the rest of its sentence, with code in backticks.
	Before, After string
	Struck        bool
}

type patterns struct{ word, path, place, symbol, boundary, within, beside, owns *regexp.Regexp }

var spelling = once.Value[patterns]{Make: func() patterns {
	return patterns{
		word:     regexp.MustCompile(`[^\s,;"'“”‘’|，。、：（）]+`),
		path:     regexp.MustCompile(`^[\pL\pN\pM_.@*/\[({~$+-][\pL\pN\pM_.@*?/\[\](){},~$+-]*$`),
		place:    regexp.MustCompile(`^(.+?\.\w+)(?:(?:#L|:L?)\d+(?:[-–:,]L?\d+)*|(?:#|::?)([\w$.:-]+)(?:\(\))?)$`),
		symbol:   regexp.MustCompile(`^(?:new |await |@)?(\.?[\pL_$][\pL\pN_$]*(?:(?:\.|::|#|->|\\)[\pL_$][\pL\pN_$]*)*)!?(?:<[^()]*>)?(?:\(.*\))?$`),
		boundary: regexp.MustCompile(`[.!?][*_)]*\s+[^\p{Ll}\s]|。`),
		within:   regexp.MustCompile(`^[*_]*(?: \pL+)?,? \(?(?:(?:is |are )?(?:defined|declared|lives?|located|implemented|exported) )?(?:in|from|at) [*_]*$`),
		beside:   regexp.MustCompile(`^[*_]*(?: \pL+)? \($`),
		owns:     regexp.MustCompile(`^(?:['’]s| exports| defines| declares) $`),
	}
}}

// In returns a block's references, in order. Of a code block it returns only the
// entries of a drawing of folders.
func In(b *markdown.Block) []Ref {
	if b.Kind == markdown.Code {
		return drawing(b)
	}
	var found []Ref
	s := NewSentences(b)
	for i, span := range b.Spans {
		for _, r := range inSpan(span) {
			r.Struck = span.Struck
			r.Before, r.After = s.Around(i, r.Offset-span.Offset, len(r.Text))
			found = append(found, r)
		}
	}
	bind(found)
	return found
}

func inSpan(span markdown.Span) (found []Ref) {
	switch span.Kind {
	case markdown.CodeSpan:
		if r, ok := Parse(span.Text); ok {
			r.Offset = span.Offset
			found = append(found, r)
		}
	case markdown.Target:
		target := strings.TrimPrefix(span.Text, "mdc:") // Cursor's links to files
		if u, err := url.Parse(target); err == nil && u.Scheme == "" && u.Host == "" && u.Path != "" {
			found = append(found, Ref{Form: Link, Text: span.Text, Offset: span.Offset, Path: u.Path})
		}
	case markdown.Prose:
		for _, at := range spelling.Get().word.FindAllStringIndex(span.Text, -1) {
			if r, ok := inProse(span.Text[at[0]:at[1]]); ok {
				r.Offset += span.Offset + at[0]
				found = append(found, r)
			}
		}
	}
	return found
}

// inProse takes only the words that no language spells so.
func inProse(word string) (Ref, bool) {
	text := strings.TrimLeft(word, "([*")
	start := len(word) - len(text)
	text = strings.TrimRight(text, ".:!?*]")
	if !strings.HasSuffix(text, "()") {
		text = strings.TrimRight(text, ").:!?*]")
	}
	if name, _, isSet := strings.Cut(text, "="); isSet && name == strings.ToUpper(name) {
		text = name // MAX_USERS=10
	}
	r, ok := Parse(text)
	r.Form, r.Offset = Prose, start
	if target, isImport := strings.CutPrefix(r.Path, "@"); isImport {
		r.Form, r.Path, r.Symbol = Import, target, ""
	}
	if r.File == "" && !strings.HasSuffix(text, "()") && !IsCodeName(r.Symbol) {
		r.Symbol = ""
	}
	return r, ok && (r.Path != "" || r.Symbol != "")
}

// Parse reads text that is code, as all of a code span is.
func Parse(text string) (Ref, bool) {
	p := spelling.Get()
	r := Ref{Text: text}
	if m := p.place.FindStringSubmatch(text); m != nil && p.path.MatchString(m[1]) {
		r.Path = m[1]
		if m[2] != "" {
			r.Symbol, r.File = dotted(m[2]), m[1]
		}
		return r, true
	}
	if m := p.symbol.FindStringSubmatch(text); m != nil {
		r.Symbol = dotted(m[1])
	}
	slashed := strings.ReplaceAll(text, `\`, "/")
	isCall := strings.HasSuffix(text, ")") && r.Symbol != ""
	if !isCall && p.path.MatchString(slashed) && looksLikePath(slashed) {
		r.Path = slashed
	}
	return r, r.Path != "" || r.Symbol != ""
}

func dotted(symbol string) string {
	for _, separator := range []string{"::", "#", "->", `\`} {
		symbol = strings.ReplaceAll(symbol, separator, ".")
	}
	return symbol
}

func looksLikePath(text string) bool {
	if strings.Trim(text, "./*") == "" || strings.Contains(text, "//") {
		return false
	}
	ext := path.Ext(text)
	hasExtension := len(ext) > 1 && ext[1] >= 'a' && ext[1] <= 'z'
	return hasExtension || strings.Contains(text, "/") || strings.HasSuffix(text, "file") && text[0] <= 'Z'
}

// IsCodeName reports whether a name has a hump or an inner underscore, which
// ordinary words lack.
func IsCodeName(name string) bool {
	for i := 1; i < len(name); i++ {
		if name[i-1] >= 'a' && name[i-1] <= 'z' && name[i] >= 'A' && name[i] <= 'Z' {
			return true
		}
	}
	return strings.Contains(strings.Trim(name, "_"), "_")
}

// bind gives each symbol the file that the words next to it put it in.
func bind(found []Ref) {
	p := spelling.Get()
	for i := 1; i < len(found); i++ {
		a, b := &found[i-1], &found[i]
		between, _, adjacent := strings.Cut(a.After, b.Text)
		between = strings.TrimSuffix(between, "`")
		switch {
		case !adjacent:
		case a.Symbol != "" && a.File == "" && isFile(b.Path) && (p.within.MatchString(between) || p.beside.MatchString(between)):
			a.File = b.Path
		case b.Symbol != "" && b.File == "" && isFile(a.Path) && p.owns.MatchString(between):
			b.File = a.Path
		}
	}
}

func isFile(name string) bool { return path.Ext(name) != "" && !IsGlob(name) }

// IsGlob reports whether a path is a pattern. Brackets do not count, since web
// frameworks name files with them.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?{") }
