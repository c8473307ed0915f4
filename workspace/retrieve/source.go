package retrieve

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/workspace/redact"
)

const (
	maxBodyLine = 240 // bytes
	maxReads    = 200 // files that one answer reads
)

// read returns a file of the checkout, or nil if it cannot be had as text.
func (a *answer) read(f *file) []byte {
	src, done := a.sources[f.path]
	if done || a.req.Source == nil || len(a.sources) >= maxReads {
		return src
	}
	src, ok := a.req.Source(f.path)
	if !ok || bytes.IndexByte(src, 0) >= 0 {
		src = nil
	}
	src = bytes.TrimPrefix(src, []byte("\ufeff"))
	a.sources[f.path] = src
	return src
}

// text returns the lines of a symbol's declaration, or nothing if the checkout
// no longer has it there.
func (a *answer) text(n *node) string {
	src := a.read(n.file)
	start := skipLines(src, n.Line-1)
	text := string(start[:len(start)-len(skipLines(start, max(n.Line, n.EndLine)-n.Line+1))])
	if n.Name == "" || !strings.Contains(text, n.shortName()) && !strings.Contains(text, "default") {
		return ""
	}
	return text
}

func skipLines(src []byte, n int) []byte {
	for ; n > 0 && len(src) > 0; n-- {
		_, src, _ = bytes.Cut(src, []byte("\n"))
	}
	return src
}

// body is a symbol's source in a fence that nothing in it can close. Doc
// comments of several lines are left out: between overloads they can be ten
// times the code.
func (a *answer) body(n *node) *section {
	text := redact.Text(a.text(n))
	fence := "```"
	for strings.Contains(text, fence) {
		if fence += "`"; len(fence) > maxBodyLine {
			break // longer than any line, once clipped
		}
	}
	s := &section{head: fence + inline(strings.TrimPrefix(path.Ext(n.Path), ".")) + "\n", close: fence + "\n"}
	s.more = func(left int) string { return fmt.Sprintf("(%s more, to line %d)", count(left, "line"), n.EndLine) }
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i := 0; i < len(lines) && text != ""; i++ {
		if strings.TrimSpace(lines[i]) == "/**" {
			if end := slices.IndexFunc(lines[i:], func(l string) bool { return !isCommentLine(l) }); end > 1 {
				i += end - 1
				continue
			}
		}
		line := strings.Map(printableOrTab, strings.TrimPrefix(lines[i], indent))
		s.rows = append(s.rows, row{text: clip(strings.TrimRight(line, " \t"), maxBodyLine) + "\n"})
	}
	return s
}

func isCommentLine(line string) bool {
	line = strings.TrimSpace(line)
	return line == "/**" || line == "*" || line == "*/" || strings.HasPrefix(line, "* ")
}

func printableOrTab(r rune) rune {
	if r == '\t' {
		return r
	}
	return printable(r)
}

// aliased returns the symbol that a variable only renames, as in
// `export const map = internal.map`. The graph has no edge for that, yet the
// code that a reader wants is at its other end.
func (a *answer) aliased(n *node) *node {
	if n.Kind != "variable" || len(n.callees) > 0 {
		return nil
	}
	text := a.text(n)
	i := strings.LastIndex(text, "=")
	if i < 0 {
		return nil
	}
	target := strings.Trim(text[i+1:], "; \t\r\n")
	if target == "" || strings.ContainsFunc(target, func(r rune) bool { return r != '.' && !isNameRune(r) }) {
		return nil
	}
	module, name, qualified := strings.Cut(target, ".")
	if !qualified {
		if local := n.file.symbol(target); local != nil && local != n {
			return local
		}
		name = target
	}
	var found []*node
	for _, f := range n.file.imports {
		if s := f.symbol(name); s != nil && s.Exported && importsAs(a.read(n.file), module, f) {
			found = append(found, s)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// importsAs reports whether an import line of src has both a name and the end of a file's path.
func importsAs(src []byte, name string, f *file) bool {
	stem := "/" + stemOf(f.path)
	for line := range bytes.Lines(src[:min(len(src), 16<<10)]) {
		if !bytes.HasPrefix(line, []byte("import ")) {
			continue
		}
		names, from, _ := bytes.Cut(line, []byte(" from "))
		specifier := strings.TrimLeft(strings.Trim(string(from), "\"';\r\n"), "./")
		specifier = "/" + strings.TrimSuffix(specifier, path.Ext(specifier))
		if hasWord(names, name) && strings.HasSuffix(specifier, stem) && strings.Contains("/"+f.path, specifier+".") {
			return true
		}
	}
	return false
}

// aliasesOf returns the variables of the same name that only rename n.
func (a *answer) aliasesOf(n *node) []*node {
	var aliases []*node
	for _, other := range first(a.byName[strings.ToLower(n.Name)], maxRows) {
		if slices.Contains(other.file.imports, n.file) && a.aliased(other) == n {
			aliases = append(aliases, other)
		}
	}
	return aliases
}

func (f *file) symbol(name string) *node {
	if i := slices.IndexFunc(f.symbols, func(n *node) bool { return n.Name == name }); i >= 0 {
		return f.symbols[i]
	}
	return nil
}

// hasWord reports whether src has name as a whole identifier.
func hasWord(src []byte, name string) bool {
	for at := 0; name != ""; {
		i := bytes.Index(src[at:], []byte(name))
		if i < 0 {
			break
		}
		start := at + i
		at = start + len(name)
		if (start == 0 || !isNameRune(rune(src[start-1]))) && (at == len(src) || !isNameRune(rune(src[at]))) {
			return true
		}
	}
	return false
}

func isNameRune(r rune) bool {
	return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_' || r == '$' || r >= 0x80
}
