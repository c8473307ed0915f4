package notefile

import (
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/memo/memo/internal/textfile"
)

// A document is a file cut into its front matter and its body.
type document struct {
	path        string
	lines       []string   // each with its line feed
	open, close int        // the indexes of the two rules, or -1 with no front matter
	front       *yaml.Node // a mapping, whose line numbers are the file's
}

func (d *document) problem(line int, cause, fix string) *Problem {
	return &Problem{d.path, line, cause, fix}
}

func cut(path string, content []byte) (*document, *Problem) {
	d := &document{path: path, lines: slices.Collect(strings.Lines(textfile.Text(content))), open: -1, close: -1, front: &yaml.Node{Kind: yaml.MappingNode}}
	if i := slices.IndexFunc(d.lines, isConflictMarker); i >= 0 {
		return nil, d.problem(i+1, "it has a merge conflict", "keep the lines that are right, and remove git's markers")
	}
	if i := slices.IndexFunc(d.lines, func(line string) bool { return strings.Contains(line, "\x00") }); i >= 0 {
		return nil, d.problem(i+1, "it is not text", "save it as UTF-8")
	}
	first := slices.IndexFunc(d.lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if first < 0 || !isRule(d.lines[first]) {
		return d, nil
	}
	length := slices.IndexFunc(d.lines[first+1:], isRule)
	if length < 0 {
		return nil, d.problem(first+1, "the front matter that starts here never ends", "put a line of --- before the text")
	}
	d.open, d.close = first, first+1+length
	return d, d.parseFront()
}

func isRule(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// isConflictMarker leaves out =======, which also underlines a heading.
func isConflictMarker(line string) bool {
	return strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, ">>>>>>>") || strings.HasPrefix(line, "|||||||")
}

// parseFront decodes to nodes, which expands no alias.
func (d *document) parseFront() *Problem {
	const fix = "write `key: value` on each line, indent with spaces, and put a value that has :, # or ! in single quotes"
	root, cause := d.parseUpTo(d.close)
	if cause != "" {
		// The parser names where a value began, or no line. The fault is in the first that it takes to fail so.
		last := sort.Search(d.close, func(i int) bool { _, then := d.parseUpTo(max(i, d.open) + 1); return then == cause })
		return d.problem(last+1, "the front matter is not YAML ("+cause+")", fix)
	}
	if len(root.Content) == 0 {
		return nil
	}
	if d.front = root.Content[0]; d.front.Kind != yaml.MappingNode {
		return d.problem(d.front.Line, "the front matter has no keys", fix)
	}
	seen := map[string]bool{}
	for key := range pairs(d.front) {
		if seen[key.Value] {
			return d.problem(key.Line, fmt.Sprintf("%q is given twice", key.Value), "keep one")
		}
		seen[key.Value] = true
	}
	return nil
}

func (d *document) parseUpTo(end int) (root yaml.Node, failure string) {
	source := strings.Repeat("\n", d.open+1) + strings.Join(d.lines[d.open+1:end], "")
	if err := yaml.Unmarshal([]byte(source), &root); err != nil {
		failure = strings.TrimPrefix(err.Error(), "yaml: ")
		if place, rest, ok := strings.Cut(failure, ": "); ok && strings.HasPrefix(place, "line ") {
			failure = rest
		}
	}
	return root, failure
}

// pairs yields a mapping's keys and values.
func pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], mapping.Content[i+1]) {
				return
			}
		}
	}
}

// lookUp returns nils if the mapping lacks the key.
func lookUp(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	for key, value := range pairs(mapping) {
		if key.Value == name {
			return key, value
		}
	}
	return nil, nil
}

// A line of the text that looks like a conflict marker gets one more backslash in the file.
func isEscaped(line string) bool { return isConflictMarker(strings.TrimLeft(line, `\`)) }

func (d *document) text() string {
	var text strings.Builder
	for _, line := range d.lines[d.close+1:] {
		if isEscaped(line) {
			line = line[1:]
		}
		text.WriteString(line)
	}
	return text.String()
}

func bodyOf(text string) string {
	var body strings.Builder
	for line := range strings.Lines(text) {
		if isEscaped(line) {
			body.WriteByte('\\')
		}
		body.WriteString(line)
	}
	return "\n" + body.String() + "\n"
}
