package markdown

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// Field is an entry of the front matter.
type Field struct {
	Key    string   // with dots if it is nested, as in metadata.type
	Values []string // one, or a list's
	// Start and End are the offsets of the top-level entry that holds it.
	Start, End int
}

// Get returns the first value of a key of the front matter, or "".
func (d *Document) Get(key string) string {
	for _, field := range d.FrontMatter {
		if field.Key == key && len(field.Values) > 0 {
			return field.Values[0]
		}
	}
	return ""
}

// frontMatter also returns the offset at which the Markdown starts.
func frontMatter(source string) (fields []Field, body int) {
	var starts []int
	opened := false
	offset := 0
	for line := range strings.Lines(source) {
		trimmed := strings.TrimSpace(line)
		isRule := strings.TrimRight(line, " \t\n") == "---"
		switch {
		case trimmed == "":
		case !opened && !isRule:
			return nil, 0
		case !opened:
			opened = true
		case isRule:
			starts = append(starts, offset)
			for i := range len(starts) - 1 {
				fields = append(fields, entry(source, starts[i], starts[i+1])...)
			}
			return fields, offset + len(line)
		case startsEntry(line):
			starts = append(starts, offset)
		case len(starts) == 0 && trimmed[0] != '#':
			return nil, 0 // prose between two rules
		}
		offset += len(line)
	}
	return nil, 0
}

func startsEntry(line string) bool {
	key, _, found := strings.Cut(line, ":")
	return found && key != "" && !strings.ContainsAny(key, " \t#`*") && key[0] != '-'
}

// entry reads each entry alone, since harnesses write and accept lines that are
// not YAML, such as `globs: *.ts`. The value of such a line is its text.
func entry(source string, start, end int) []Field {
	var root yaml.Node
	err := yaml.Unmarshal([]byte(source[start:end]), &root)
	if err != nil || len(root.Content) == 0 || root.Content[0].Kind != yaml.MappingNode {
		key, rest, _ := strings.Cut(source[start:end], ":")
		field := Field{Key: key, Start: start, End: end}
		for line := range strings.Lines(rest) {
			if value := strings.TrimPrefix(strings.TrimSpace(line), "- "); value != "" {
				field.Values = append(field.Values, value)
			}
		}
		return []Field{field}
	}
	return flatten(root.Content[0], Field{Start: start, End: end})
}

func flatten(node *yaml.Node, field Field) []Field {
	if node.Kind != yaml.MappingNode {
		for _, value := range append([]*yaml.Node{node}, node.Content...) {
			if value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
				field.Values = append(field.Values, value.Value)
			}
		}
		return []Field{field}
	}
	var fields []Field
	for i := 0; i+1 < len(node.Content); i += 2 {
		inner := field
		inner.Key = strings.TrimPrefix(field.Key+"."+node.Content[i].Value, ".")
		fields = append(fields, flatten(node.Content[i+1], inner)...)
	}
	return fields
}
