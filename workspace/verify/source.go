package verify

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/once"
)

// linesOf returns a file's lines, or none if it cannot be read.
func linesOf(tree Tree, file string) [][]byte {
	content, _ := tree.Read(file)
	return splitLines(content)
}

// textOf joins the lines of spans that are all in one file.
func textOf(lines [][]byte, spans ...Span) (text []byte) {
	for _, s := range spans {
		if s.First == 0 {
			s.First, s.Last = 1, len(lines)
		}
		for _, line := range lines[min(s.First-1, len(lines)):min(max(s.Last, s.First-1), len(lines))] {
			text = append(append(text, line...), '\n')
		}
	}
	return text
}

// spansOf gives a symbol's lines with its decorators, then those of the statements
// that change it later.
func spansOf(lines [][]byte, file string, symbol codegraph.Declaration) []Span {
	spans := []Span{{file, symbol.Line, symbol.EndLine}}
	for open, n := 0, min(symbol.Line-1, len(lines)); n > 0; n-- {
		line := bytes.TrimSpace(lines[n-1])
		open += bytes.Count(line, []byte(")")) - bytes.Count(line, []byte("("))
		if open <= 0 && isAttribute(string(line), file) {
			spans[0].First = n
		} else if open <= 0 || len(line) == 0 {
			break
		}
	}
	for _, later := range symbol.Later {
		spans = append(spans, Span{file, later.First, later.Last})
	}
	return spans
}

func isAttribute(line, file string) bool {
	return strings.HasPrefix(line, "@") || strings.HasPrefix(line, "//go:") ||
		codegraph.ScopedFamily(file) != "" && (strings.HasPrefix(line, "#[") || strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]"))
}

// These match strings, so as to pass over them, and in their group a comment.
var (
	slashComments = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
		return regexp.MustCompile(`\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`]*`" + `|(//.*|/\*(?s:.*?)\*/)`)
	}}
	hashComments = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
		const long = `(?s:""".*?"""|'''.*?''')`
		return regexp.MustCompile(`(#.*|:\n\s*r?` + long + `)|` + long + `|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)
	}}
)

// uncommented drops comments and docstrings, which may repeat a term that the code
// has lost, or lose one that it never had.
func uncommented(code []byte, file string) (kept []byte) {
	pattern, from := &slashComments, 0
	if ext := path.Ext(file); strings.HasPrefix(ext, ".py") || ext == ".rb" || ext == ".rake" {
		pattern = &hashComments
	}
	for _, at := range pattern.Get().FindAllSubmatchIndex(code, -1) {
		if at[2] >= 0 {
			kept, from = append(append(kept, code[from:at[2]]...), '\n'), at[3]
		}
	}
	return append(kept, code[from:]...)
}

// A declaration tells apart the symbols of a file that share a name.
type declaration struct {
	codegraph.Ref
	line int
}

// codeOf returns the code of the region's uses that have one of the roles.
func (r *region) codeOf(roles ...role) (code []byte) {
	files, seen := map[string][][]byte{}, map[codegraph.Ref]bool{}
	for _, u := range r.uses {
		if !slices.Contains(roles, u.role) || seen[u.ref] {
			continue
		}
		seen[u.ref] = true
		file, key := u.ref.Path, declaration{u.ref, u.symbol.Line}
		if _, known := r.codes[key]; !known {
			if files[file] == nil {
				files[file] = linesOf(r.tree, file)
			}
			r.codes[key] = uncommented(textOf(files[file], spansOf(files[file], file, u.symbol)...), file)
		}
		code = append(code, r.codes[key]...)
	}
	return code
}
