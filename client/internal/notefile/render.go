package notefile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/memo/memo/internal/textfile"
	"github.com/memo/memo/workspace"
)

// An entry is a key of the front matter. A nil value leaves it out.
type entry struct {
	key   string
	value *yaml.Node
}

// entriesOf has every key that memo writes, in order: what a reviewer needs comes first.
// Sessions, member ids and counts are left out, since a repo may be public.
func entriesOf(it *workspace.Item) []entry {
	entries := []entry{
		{"version", bare(Version)}, {"id", text(it.ID)}, {"type", text(string(it.Type))},
		{"evidence", list(it.Evidence, 0)}, {"tags", list(it.Tags, yaml.FlowStyle)},
	}
	for _, kind := range workspace.EdgeKinds() {
		var ids []string
		for _, edge := range it.Edges {
			if edge.Kind == kind {
				ids = append(ids, edge.To)
			}
		}
		entries = append(entries, entry{string(kind), list(ids, 0)})
	}
	var dispute, source, lineage *yaml.Node
	if d := it.Dispute; d != nil {
		dispute = mapping([]entry{{"by", text(d.By)}, {"time", timestamp(d.Time.Truncate(time.Second))}, {"reason", text(d.Reason)}})
	}
	// A path outside the repo tells of the writer's machine.
	if s := it.Source; s != nil && fs.ValidPath(s.File) && !strings.HasPrefix(s.File, "~") && !strings.Contains(s.File, ":") {
		source = flow(s)
	}
	if it.Lineage != nil {
		lineage = flow(it.Lineage)
	}
	return append(entries, []entry{
		{"author", text(it.Author)}, {"agent", text(it.Agent)}, {"model", text(it.Model)}, {"branch", text(it.Branch)}, {"written", timestamp(it.Time)},
		{"confirmed_by", text(it.ConfirmedBy)}, {"dispute", dispute}, {"done", flag(it.Done)},
		{"pending", flag(it.Gate == workspace.GatePending && len(it.Paths()) > 0 && (it.File == "" || len(it.Pins) > 0))},
		{"source", source}, {"lineage", lineage}, {"pins", pinsOf(it)},
	}...)
}

// pinsOf gives each pin one line, so that a repin changes one line.
func pinsOf(it *workspace.Item) *yaml.Node {
	var pins []entry
	for i, pin := range it.Pins {
		if e, _ := workspace.ParseEvidence(it.Evidence[i]); e.Ref.Path != "" || !pin.Attested.IsZero() {
			pins = append(pins, entry{it.Evidence[i], flow(pin)})
		}
	}
	return mapping(pins)
}

func bare(value any) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)} }

// text keeps a value on one line, where none of it can pass for a rule or a conflict marker.
func text(value string) *yaml.Node {
	if value == "" {
		return nil
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	if strings.ContainsAny(value, "\n\u2028\u2029") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func flag(set bool) *yaml.Node {
	if !set {
		return nil
	}
	return bare(set)
}

func timestamp(t time.Time) *yaml.Node {
	if t.IsZero() {
		return nil
	}
	return bare(t.UTC().Format(time.RFC3339Nano))
}

func list(values []string, style yaml.Style) *yaml.Node {
	if len(values) == 0 {
		return nil
	}
	node := &yaml.Node{Kind: yaml.SequenceNode, Style: style}
	for _, value := range values {
		node.Content = append(node.Content, text(value))
	}
	return node
}

func mapping(entries []entry) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, e := range entries {
		if e.value != nil {
			node.Content = append(node.Content, text(e.key), e.value)
		}
	}
	if len(node.Content) == 0 {
		return nil
	}
	return node
}

// flow spells a struct on one line, with its JSON names.
func flow(value any) *yaml.Node {
	data, _ := json.Marshal(value) // notes are JSON everywhere else
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	var next func() *yaml.Node
	next = func() *yaml.Node {
		token, _ := tokens.Token()
		if s, ok := token.(string); ok {
			return cmp.Or(text(s), &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.SingleQuotedStyle})
		}
		kind := map[json.Token]yaml.Kind{json.Delim('{'): yaml.MappingNode, json.Delim('['): yaml.SequenceNode}[token]
		if kind == 0 {
			return bare(token)
		}
		node := &yaml.Node{Kind: kind, Style: yaml.FlowStyle}
		for tokens.More() {
			node.Content = append(node.Content, next())
		}
		_, _ = tokens.Token() // its end
		return node
	}
	return next()
}

func encode(mapping *yaml.Node) (string, error) {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := cmp.Or(encoder.Encode(mapping), encoder.Close())
	return out.String(), err
}

// Render returns a new file for a cleaned note.
func Render(it *workspace.Item) ([]byte, error) {
	front, err := encode(mapping(entriesOf(it)))
	return []byte("---\n" + front + "---\n" + bodyOf(it.Text)), err
}

// Rewrite changes in a file what differs between the note that it was read as and the
// next form of that. The rest keeps its bytes: other keys, comments, line ends and encoding.
func Rewrite(content []byte, old, next *workspace.Item) ([]byte, error) {
	d, bad := cut(old.File, content)
	if bad != nil {
		return nil, bad
	}
	body := strings.Join(d.lines[d.close+1:], "")
	if next.Text != old.Text {
		body = bodyOf(next.Text)
	}
	front, err := d.rewriteFront(entriesOf(old), entriesOf(next), next.Gate != old.Gate || len(next.Pins) > 0)
	if err != nil {
		return nil, err
	}
	if d.open < 0 {
		front = "---\n" + front + "---\n"
	}
	file := front + body
	switch was := textfile.Decode(content); {
	case bytes.Contains(was, []byte("\r\n")):
		file = strings.ReplaceAll(file, "\n", "\r\n")
	case bytes.Contains(was, []byte("\r")):
		file = strings.ReplaceAll(file, "\n", "\r")
	}
	if encoded, err := textfile.Encode([]byte(file), content); err == nil {
		return encoded, nil
	}
	return []byte(file), nil // the new text needs UTF-8
}

// rewriteFront returns the lines up to the body. Pinned says that a `pending` in the file
// no longer stands.
func (d *document) rewriteFront(old, next []entry, pinned bool) (string, error) {
	lines := slices.Clone(d.lines[:d.close+1])
	added, at := make([]string, len(lines)+1), d.open+1 // what goes before each line
	for i, e := range next {
		key, value := lookUp(d.front, e.key)
		first, end := at, at
		if key != nil {
			first, end = key.Line-1, d.endOf(key)
			at = end
			// The note may have been read with another id or more pins than its file has.
			before := old[i].value
			if e.key == "id" || e.key == "pins" && e.value != nil || e.key == "pending" && pinned {
				before = value
			}
			if isSame(before, e.value) {
				continue
			}
		}
		if end > len(lines) || first > end {
			return "", d.problem(d.open+1, "memo cannot edit this front matter", "put each key at the start of a line of its own")
		}
		clear(lines[first:end])
		if e.value != nil {
			changed, err := encode(keepComments(mapping([]entry{e}), key, value))
			if err != nil {
				return "", err
			}
			added[end] += changed
		}
	}
	var front strings.Builder
	for i, line := range append(lines, "") {
		front.WriteString(added[i] + line)
	}
	if d.open >= 0 && !strings.HasSuffix(front.String(), "\n") {
		front.WriteByte('\n')
	}
	return front.String(), nil
}

// endOf returns the index of the line after a key's value, before any comments that follow.
func (d *document) endOf(key *yaml.Node) int {
	end := d.close
	for other := range pairs(d.front) {
		if other.Line > key.Line {
			end = min(end, other.Line-1)
		}
	}
	isFiller := func(line string) bool { return line == "" || line[0] == '#' }
	for end > key.Line && isFiller(strings.TrimSpace(d.lines[end-1])) {
		end--
	}
	return end
}

func isSame(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, isSame)
}

// keepComments gives a new entry the comments inside the one that it replaces.
func keepComments(entry, key, old *yaml.Node) *yaml.Node {
	if key == nil {
		return entry
	}
	value := entry.Content[1]
	if comment := cmp.Or(key.LineComment, old.LineComment); value.Kind == yaml.ScalarNode || value.Style == yaml.FlowStyle {
		value.LineComment = comment
	} else {
		entry.Content[0].LineComment = comment
	}
	for _, part := range value.Content {
		if i := slices.IndexFunc(old.Content, func(was *yaml.Node) bool { return isSame(was, part) }); i >= 0 {
			part.HeadComment, part.LineComment = old.Content[i].HeadComment, old.Content[i].LineComment
			if part.HeadComment+part.LineComment != "" {
				value.Style = 0
			}
		}
	}
	return entry
}
