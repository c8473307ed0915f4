package refs

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memo/memo/client/internal/markdown"
)

// branches are the characters that stand before a name in a drawing of folders.
const branches = " \t\u00a0│├└─┬┃┣┗━╰|`+\\-📁📂📄"

// drawing returns the entries of a code block that draws folders, with lines or by
// indentation alone.
func drawing(b *markdown.Block) []Ref {
	type folder struct {
		column int
		path   string // "" under an entry that is no name, such as <feature>/
	}
	var found []Ref
	var open []folder
	lines := 0
	for _, span := range b.Spans {
		rest := strings.TrimLeft(span.Text, branches)
		if rest == "" || rest[0] == '#' {
			continue
		}
		lines++
		indent := span.Text[:len(span.Text)-len(rest)]
		column := utf8.RuneCountInString(indent)
		open = slices.DeleteFunc(open, func(f folder) bool { return f.column >= column })
		name := strings.TrimRight(rest[:strings.IndexAny(rest+" ", " \t")], ",:")
		r := Ref{Form: Drawn, Text: name, Offset: span.Offset + len(indent), Path: name, After: rest[len(name):]}
		isName := spelling.Get().path.MatchString(name) && !strings.Contains(name, "...")
		if len(open) > 0 {
			parent := open[len(open)-1].path
			isName = isName && parent != "" && (path.Ext(parent) == "" || path.Base(parent)[0] == '.')
			r.Path = strings.TrimSuffix(parent, "/") + "/" + name
		}
		if !isName {
			r.Path = ""
		} else if looksLikePath(name) {
			found = append(found, r)
		}
		open = append(open, folder{column, r.Path})
	}
	hasLines := strings.Contains(b.Text, "─ ") || strings.Contains(b.Text, "|-- ")
	isPlain := slices.Contains([]string{"", "text", "txt", "plain", "plaintext", "tree"}, b.Language)
	if hasLines || isPlain && lines > 1 && len(found)*3 >= lines*2 {
		return found
	}
	return nil
}
