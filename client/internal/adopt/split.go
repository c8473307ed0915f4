package adopt

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// Lengths, in bytes.
const (
	maxLead  = 160  // of what is repeated before each item of a list
	maxItem  = 700  // of an item that keeps its sub-items, or of fragments that are joined
	maxWhole = 1500 // of what is one point however it is laid out, such as a series of steps
)

const openBox = "[ ] "

// node is a block, with what is indented under it.
type node struct {
	*markdown.Block
	text     string
	children []*node
}

// section is what stands directly under a heading.
type section struct {
	headings []string // outermost first
	nodes    []*node
}

// split returns the points of a Markdown text, in order.
func split(source string) []Point {
	doc := markdown.Parse(strings.ReplaceAll(source, "\u00a0", " ")) // which pasted text has after its bullets
	all := sections(doc)
	if points, ok := oneMemory(doc, all); ok {
		return points
	}
	if points, ok := decisionRecord(doc, all, recordStatus(doc)); ok {
		return points
	}
	var points []Point
	for _, s := range all {
		points = append(points, s.points()...)
	}
	return points
}

func sections(doc *markdown.Document) []*section {
	all := []*section{{}}
	nodes := map[*markdown.Block]*node{}
	isOurs := ownBlock(doc)
	for _, b := range doc.Blocks {
		n, s := &node{Block: b, text: blockText(b)}, all[len(all)-1]
		nodes[b] = n
		if strings.HasPrefix(b.Text, "✅") && slices.ContainsFunc(s.headings, cues.Get().diary.MatchString) {
			n.text = "" // elsewhere a tick marks what to do
		}
		switch {
		case isOurs(b.Line), b.Kind == markdown.Header:
		case b.Kind == markdown.Heading:
			s = &section{}
			for _, heading := range append(slices.Clip(b.Headings), b) {
				s.headings = append(s.headings, shortened(title(heading.Text)))
			}
			all = append(all, s)
		case b.Parent == nil || b.Kind == markdown.Row:
			s.nodes = append(s.nodes, n)
		default:
			nodes[b.Parent].children = append(nodes[b.Parent].children, n)
		}
	}
	return all
}

// ownBlock tells the lines of the instructions that `memo init` wrote.
func ownBlock(doc *markdown.Document) func(line int) bool {
	var marks []int
	for _, comment := range doc.Comments {
		if strings.HasPrefix(comment.Text, "memo:begin") || strings.HasPrefix(comment.Text, "memo:end") {
			marks = append(marks, comment.Line)
		}
	}
	return func(line int) bool { return len(marks) > 1 && marks[0] < line && line < marks[1] }
}

// blockText is empty for a block that says nothing about the repo.
func blockText(b *markdown.Block) string {
	switch b.Kind {
	case markdown.Code:
		return codeText(b)
	case markdown.Row:
		return rowText(b)
	}
	hasWords := slices.ContainsFunc(b.Spans, func(s markdown.Span) bool {
		return !s.Label && s.Kind != markdown.Target && countWords(s.Text) > 0
	})
	if !hasWords {
		return ""
	}
	var parts []string
	for _, part := range labelledLines(b.Text) {
		if part = plain(part); part != "" && !cues.Get().boilerplate.MatchString(part) {
			parts = append(parts, part)
		}
	}
	return series(parts)
}

// rowText gives each cell after the first its column's name.
func rowText(b *markdown.Block) string {
	var names, rest []string
	if b.Parent != nil {
		names = strings.Split(b.Parent.Text, " | ")
	}
	cells := strings.Split(b.Text, " | ")
	for i := 1; i < len(cells); i++ {
		cell := plain(cells[i])
		if countWords(cell) == 0 {
			cell = strings.TrimSpace(cells[i]) // such as a tick
		}
		if len(names) == len(cells) && len(cells) > 2 {
			cell = labelled(plain(names[i]), cell)
		}
		rest = append(rest, cell)
	}
	if len(rest) > 1 {
		return plain(cells[0]) + " (" + strings.Join(rest, "; ") + ")"
	}
	return labelled(plain(cells[0]), series(rest))
}

// whole returns a node's text with that of all under it.
func (n *node) whole() string {
	if n.text == "" {
		return ""
	}
	return labelled(n.text, wholeText(n.children))
}

func wholeText(nodes []*node) string {
	var parts []string
	for i, n := range nodes {
		text := n.whole()
		if n.Kind == markdown.Paragraph && i+1 < len(nodes) && nodes[i+1].isListed() && !isFinished(text) && text != "" {
			text = strings.TrimSuffix(text, ":") + ":"
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	return series(parts)
}

func (n *node) isListed() bool { return n.Kind == markdown.Item || n.Kind == markdown.Row }

// passage is a point before it has its headings.
type passage struct {
	line       int
	lead, text string
}

func (s *section) points() (points []Point) {
	if slices.ContainsFunc(s.headings, cues.Get().skipped.MatchString) {
		return nil
	}
	found := passages(s.nodes, "", s.name())
	if all := wholeText(s.nodes); isRecord(s.nodes) && len(all) <= maxWhole {
		found = []passage{{line: s.nodes[0].Line, text: all}}
	}
	for _, p := range found {
		if p.text == "" {
			continue
		}
		labels := append(slices.Clip(s.headings), title(p.lead))
		kind := typeOf(labels, p.text)
		if strings.HasPrefix(p.text, openBox) && kind != workspace.Convention {
			kind = workspace.Task
		}
		if (kind == workspace.Fact || kind == workspace.Fix) && isNews(labels, p.text) {
			continue
		}
		body := labelled(shortened(p.lead), strings.ReplaceAll(p.text, openBox, ""))
		points = append(points, newPoints(p.line, s.context(p.lead), body, kind)...)
	}
	return points
}

// isNews is true of what git's log tells better: work that was completed, and a
// report of progress that names no code.
func isNews(labels []string, text string) bool {
	return slices.ContainsFunc(labels, cues.Get().done.MatchString) || slices.ContainsFunc(labels, cues.Get().diary.MatchString) && !namesCode(text)
}

// isRecord is true of nodes that are the fields of one thing, such as a problem, its cause
// and its fix.
func isRecord(nodes []*node) bool {
	var fields []string
	for _, n := range nodes {
		field := strings.ToLower(cues.Get().field.FindString(n.text))
		if slices.Contains(fields, field) {
			return false
		} else if field != "" {
			fields = append(fields, field)
		}
	}
	return len(fields) > 1
}

func (s *section) name() string {
	if len(s.headings) == 0 {
		return ""
	}
	return s.headings[len(s.headings)-1]
}

// context is the nearest heading that says something and, unless that and a lead are
// long already, the outermost.
func (s *section) context(lead string) string {
	const enough = 90
	telling := slices.DeleteFunc(slices.Clone(s.headings), func(h string) bool { return h == "" || cues.Get().empty.MatchString(h) })
	if len(telling) > 2 {
		telling = []string{telling[0], telling[len(telling)-1]}
	}
	if len(telling) == 2 && len(telling[0]+telling[1]+lead) > enough {
		telling = telling[1:]
	}
	return strings.Join(telling, " > ")
}

// newPoints gives one point, or none for a scrap, or several for a wall of text.
func newPoints(line int, context, body string, kind workspace.Type) (points []Point) {
	const fewestWords = 3
	if countWords(body) < 2 || countWords(context)+countWords(body) < fewestWords {
		return nil
	}
	context, body = textfmt.Clip(workspace.CleanText(context), maxLead), workspace.CleanText(strings.TrimSuffix(body, ":"))
	for _, part := range fitted(body, workspace.MaxText-len(context)-len(": ")) {
		points = append(points, Point{line, context, part, kind})
	}
	return points
}

// fitted cuts a text into parts of at most so many bytes, between sentences if it can.
func fitted(text string, most int) (parts []string) {
	for len(text) > most {
		end := cmp.Or(strings.LastIndex(text[:most], ". ")+1, strings.LastIndex(text[:most], " ")+1, most)
		for !utf8.RuneStart(text[end]) {
			end--
		}
		parts, text = append(parts, strings.TrimSpace(text[:end])), strings.TrimSpace(text[end:])
	}
	return append(parts, text)
}

// passages splits a run of nodes. The lead goes before each, and the name is that of
// the heading or item that they are under.
func passages(nodes []*node, lead, name string) (found []passage) {
	for len(nodes) > 0 {
		var intro *node
		if nodes[0].Kind == markdown.Paragraph {
			intro, nodes = nodes[0], nodes[1:]
		}
		n := 0
		for n < len(nodes) && nodes[n].Kind != markdown.Paragraph && nodes[n].isListed() == nodes[0].isListed() {
			n++
		}
		next := introduced(intro, nodes[:n], lead, name)
		switch last := len(found) - 1; {
		case last < 0:
		case intro == nil && !nodes[0].isListed() && strings.HasSuffix(found[last].text, ":"): // an item's code, not indented
			found[last].text, next = labelled(found[last].text, wholeText(nodes[:n])), nil
		case intro != nil && len(next) > 0 && next[0].lead == lead && found[last].isContinuedBy(next[0].text):
			found[last].text, next = series([]string{found[last].text, next[0].text}), next[1:]
		}
		found, nodes = append(found, next...), nodes[n:]
	}
	return found
}

func (p passage) isContinuedBy(text string) bool {
	return cues.Get().continues.MatchString(text) && len(p.text)+len(text) <= maxWhole
}

// introduced splits a paragraph and the list or code that follows it. Either may be missing.
func introduced(intro *node, rest []*node, lead, name string) []passage {
	isList := len(rest) > 0 && rest[0].isListed()
	switch {
	case intro != nil && intro.text != "":
	case isList:
		return listed(rest, lead, name)
	case len(rest) > 0 && isShell(rest[0].Block):
		return []passage{{rest[0].Line, lead, wholeText(rest)}}
	default:
		return nil // an example means nothing without its words
	}
	said := sentences(intro.text)
	last, before := said[len(said)-1], strings.Join(said[:len(said)-1], " ")
	leadsIn := len(rest) > 0 && !isFinished(last)
	switch code := wholeText(rest); {
	case leadsIn && cues.Get().skipped.MatchString(title(last)):
		return []passage{{intro.Line, lead, before}}
	case isList && cues.Get().empty.MatchString(title(intro.text)):
		return listed(rest, lead, name)
	case isList && leadsIn && len(intro.text) <= maxLead && (countWords(before) < 4 || cues.Get().continues.MatchString(last)):
		return listed(rest, labelled(lead, intro.text), intro.text)
	case isList && leadsIn && len(last) <= maxLead:
		return append([]passage{{intro.Line, lead, before}}, listed(rest, labelled(lead, last), last)...)
	case isList:
		return append([]passage{{intro.Line, lead, intro.text}}, listed(rest, lead, name)...)
	case code != "" && (leadsIn || isShell(rest[0].Block)):
		return []passage{{intro.Line, lead, labelled(intro.text, code)}}
	case leadsIn && !namesCode(last) || strings.HasSuffix(last, ":") && len(rest) == 0:
		return []passage{{intro.Line, lead, before}}
	case isFragment(intro.text) && !strings.Contains(intro.text, ": "):
		return nil // a label or a caption
	}
	return []passage{{intro.Line, lead, intro.text}}
}

// listed gives each item its own passage, except that steps stay together, and so do
// fragments. Markers play no part, since people number what has no order.
func listed(items []*node, lead, name string) (found []passage) {
	items = slices.DeleteFunc(slices.Clone(items), func(n *node) bool {
		return n.text == "" || len(n.children) > 0 && cues.Get().skipped.MatchString(title(n.text))
	})
	if all := wholeText(items); all != "" && len(all) <= maxWhole && cues.Get().sequence.MatchString(name) {
		return []passage{{items[0].Line, lead, all}}
	}
	fragments := slices.DeleteFunc(slices.Clone(items), func(n *node) bool { return strings.HasPrefix(n.text, openBox) || !isFragment(n.whole()) })
	joins := len(fragments) == len(items) || len(fragments) > 2 && 2*len(fragments) >= len(items)
	joined := -1 // the passage that takes the next fragment
	for _, item := range items {
		text, last := item.whole(), len(found)-1
		switch isJoined := !strings.HasPrefix(text, openBox) && (joins && isBrief(text) || (joins || countWords(text) <= 3) && isFragment(text)); {
		case isJoined && joined >= 0 && len(found[joined].text)+len(text) <= maxItem:
			found[joined].text = series([]string{found[joined].text, text})
		case isJoined:
			found, joined = append(found, passage{item.Line, lead, text}), len(found)
		case last >= 0 && found[last].lead == lead && found[last].isContinuedBy(text):
			found[last].text = series([]string{found[last].text, text})
		case len(item.children) > 1 && (len(text) > maxItem || item.holdsPoints()) && (len(text) > maxWhole || !isRecord(item.children)):
			found = append(found, item.parts(lead)...)
		default:
			found = append(found, passage{item.Line, lead, text})
		}
	}
	return found
}

// holdsPoints is true of an item that is only a label for sub-items about different code.
func (n *node) holdsPoints() bool {
	about := slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return !child.isListed() || !namesCode(child.text) })
	return len(about) > 1 && countWords(n.text) <= 4
}

// parts splits an item, whose first words then lead each of its sub-items.
func (n *node) parts(lead string) (found []passage) {
	label := n.text
	if len(label) > maxLead/2 {
		found = []passage{{n.Line, lead, n.text}}
		for _, end := range []string{": ", " - ", " — ", ". "} {
			label, _, _ = strings.Cut(label, end)
		}
	}
	label = textfmt.Clip(workspace.CleanText(label), maxLead)
	return append(found, passages(n.children, labelled(lead, label), label)...)
}
