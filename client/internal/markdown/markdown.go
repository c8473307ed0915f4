// Package markdown reads instruction and memory files into a flat list of blocks,
// each with its lines, its headings and the block that it belongs to.
//
// It reads CommonMark with tables and strikethrough, with two changes that suit
// text written for models: Markdown inside tags such as <rules> is still Markdown,
// and "•" starts a list item. Package refs finds what a block names.
package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"

	"github.com/memo/memo/internal/once"
)

// Document is a parsed file. Offsets count bytes of Source, and lines count from 1.
type Document struct {
	Source      string
	FrontMatter []Field
	Blocks      []*Block // in the file's order
	Comments    []Comment

	lineStarts []int
}

// Kind is what a block is.
type Kind int

// The kinds of block. A block quote's content is read as if it were not quoted.
const (
	Paragraph Kind = iota
	Heading
	Item   // the first paragraph of a list item
	Header // a table's first row
	Row
	Code
)

// Block is a run of text that holds no other block.
type Block struct {
	Kind          Kind
	Line, EndLine int    // of the text, so without a code block's fences
	Text          string // as written, without list marker, indentation, fences or "#"
	Level         int    // of a heading
	Language      string // of a code block, in lower case
	// Spans is the text piece by piece, without HTML. Code has one for each line.
	Spans []Span
	// Headings are those that the block is under, outermost first.
	Headings []*Block
	// Parent is the Item that holds the block, or a Row's Header.
	Parent *Block
	// Lead is the paragraph just before the list, table or code that the block is in.
	Lead *Block
}

// SpanKind is what a span is.
type SpanKind int

// The kinds of span.
const (
	Prose    SpanKind = iota // with its emphasis marks
	CodeSpan                 // without its backticks
	Target                   // where a link or image points; in Markdown its label comes before it
	Break                    // between lines, or " | " between cells
)

// Span is a piece of one line. Unless it is a Break, Source has its Text at Offset.
type Span struct {
	Kind   SpanKind
	Text   string
	Offset int
	Struck bool // ~~like this~~
	Label  bool // part of a link's label
}

// Comment is an HTML comment.
type Comment struct {
	Text          string // without its marks
	Line, EndLine int
	Alone         bool // no text shares its lines
}

// Parse reads UTF-8 text with \n line ends. Any text is Markdown, so it cannot fail.
func Parse(source string) *Document {
	d := &Document{Source: source, lineStarts: []int{0}}
	for i := range len(source) {
		if source[i] == '\n' {
			d.lineStarts = append(d.lineStarts, i+1)
		}
	}
	var body int
	d.FrontMatter, body = frontMatter(source)
	w := walker{Document: d, bytes: mask(source, body)}
	w.children(newParser().Parse(w.bytes), nil, nil)
	return d
}

// Line returns the line that holds an offset.
func (d *Document) Line(offset int) int {
	line, _ := slices.BinarySearch(d.lineStarts, offset+1)
	return line
}

type walker struct {
	*Document
	bytes    []byte
	headings []*Block
}

func (w *walker) children(node ast.Node, parent, lead *Block) {
	var previous *Block
	for child := range node.Children() {
		before := previous
		previous = nil
		switch n := child.(type) {
		case *ast.Heading:
			w.heading(n)
		case *ast.Paragraph:
			b := w.prose(Paragraph, n, parent, lead)
			if _, inItem := node.(*ast.ListItem); b != nil && inItem && n == node.FirstChild() {
				b.Kind, parent = Item, b
			} else {
				previous = b
			}
		case *ast.CodeBlock:
			w.code(n, parent, firstOf(before, lead))
		case *ast.HTMLBlock:
			w.comment(n.Value.Segments()[0].Start, true)
			previous = before
		case *ast.LinkReferenceDefinition:
			w.definition(n, parent)
		case *extast.Table:
			w.rows(n, nil, firstOf(before, lead))
		default:
			w.children(n, parent, firstOf(before, lead))
		}
	}
}

func firstOf(a, b *Block) *Block {
	if a != nil {
		return a
	}
	return b
}

func (w *walker) heading(n *ast.Heading) {
	w.headings = slices.DeleteFunc(slices.Clone(w.headings), func(h *Block) bool { return h.Level >= n.Level })
	if b := w.prose(Heading, n, nil, nil); b != nil {
		b.Level = n.Level
		w.headings = append(slices.Clone(w.headings), b)
	}
}

// prose adds a block of inline text, unless it has nothing but HTML.
func (w *walker) prose(kind Kind, n ast.BlockNode, parent, lead *Block) *Block {
	var lines []string
	for _, segment := range n.Source() {
		lines = append(lines, strings.TrimSpace(w.Source[segment.Start:segment.Stop]))
	}
	b := &Block{Kind: kind, Text: strings.Join(lines, "\n"), Parent: parent, Lead: lead}
	w.inline(b, n, Span{})
	if !slices.ContainsFunc(b.Spans, func(s Span) bool { return strings.TrimSpace(s.Text) != "" }) {
		return nil
	}
	return w.add(b, n.Source())
}

func (w *walker) add(b *Block, segments []text.Segment) *Block {
	b.Line = w.Line(segments[0].Start)
	b.EndLine = w.Line(segments[len(segments)-1].Start)
	b.Headings = w.headings
	w.Blocks = append(w.Blocks, b)
	return b
}

// definition adds a line such as "[guide]: docs/guide.md", as a block with only a Target.
func (w *walker) definition(n *ast.LinkReferenceDefinition, parent *Block) {
	b := &Block{Kind: Paragraph, Parent: parent}
	if w.span(b, Target, n.Destination, Span{}); len(b.Spans) == 0 {
		return
	}
	at := b.Spans[0].Offset
	line, _, _ := strings.Cut(w.Source[w.lineStarts[w.Line(at)-1]:], "\n")
	b.Text = strings.TrimSpace(line)
	w.add(b, []text.Segment{{Start: at}})
}

func (w *walker) code(n *ast.CodeBlock, parent, lead *Block) {
	segments := n.Value.Segments()
	if len(segments) == 0 {
		return
	}
	b := &Block{Kind: Code, Parent: parent, Lead: lead}
	language, _ := n.Language(w.bytes)
	b.Language = strings.ToLower(language)
	var lines []string
	for _, segment := range segments {
		line := strings.TrimSuffix(w.Source[segment.Start:segment.Stop], "\n")
		lines = append(lines, line)
		b.Spans = append(b.Spans, Span{Kind: CodeSpan, Text: line, Offset: segment.Start})
	}
	b.Text = strings.Join(lines, "\n")
	w.add(b, segments)
}

func (w *walker) rows(node ast.Node, header, lead *Block) {
	for child := range node.Children() {
		switch child.(type) {
		case *extast.TableHeader:
			header = w.row(Header, child, nil, lead)
		case *extast.TableRow:
			w.row(Row, child, header, lead)
		default:
			w.rows(child, header, lead)
		}
	}
}

func (w *walker) row(kind Kind, n ast.Node, header, lead *Block) *Block {
	b := &Block{Kind: kind, Parent: header, Lead: lead}
	var cells []string
	var segments []text.Segment
	for cell := range n.Children() {
		for _, segment := range cell.(ast.BlockNode).Source() {
			if len(cells) > 0 {
				b.Spans = append(b.Spans, Span{Kind: Break, Text: " | ", Offset: segment.Start})
			}
			cells = append(cells, w.Source[segment.Start:segment.Stop])
			segments = append(segments, segment)
		}
		w.inline(b, cell, Span{})
	}
	if len(segments) == 0 {
		return nil
	}
	b.Text = strings.Join(cells, " | ")
	return w.add(b, segments)
}

// inline adds the spans under a node, each with the marks of style.
func (w *walker) inline(b *Block, node ast.Node, style Span) {
	for child := range node.Children() {
		inner := style
		switch n := child.(type) {
		case *ast.Text:
			w.span(b, Prose, n.Value, style)
			if n.SoftLineBreak() || n.HardLineBreak() {
				b.Spans = append(b.Spans, Span{Kind: Break, Text: "\n", Offset: n.Value.Index().Stop})
			}
		case *ast.CodeSpan:
			w.span(b, CodeSpan, n.Value, style)
		case *ast.RawHTML:
			w.comment(n.Value.Index().Start, false)
			w.tag(b, n.Value.Index().Start, n.Value.Index().Stop, style)
		case *ast.Link:
			inner.Label = true
			w.inline(b, n, inner)
			w.span(b, Target, n.Destination, style)
		case *ast.Image:
			w.span(b, Target, n.Destination, style)
		case *extast.Strikethrough:
			inner.Struck = true
			w.inline(b, n, inner)
		}
	}
}

func (w *walker) span(b *Block, kind SpanKind, value text.Value, s Span) {
	if value.IsOwned() || value.IsEmpty() {
		return
	}
	indices := value.Indices()
	if kind == CodeSpan && len(indices) > 1 {
		kind = Prose // each line alone would pass for all of the code
	}
	for _, at := range indices {
		s.Kind, s.Offset, s.Text = kind, at.Start, w.Source[at.Start:at.Stop]
		if n := len(b.Spans) - 1; n >= 0 && continues(b.Spans[n], s) {
			b.Spans[n].Text = w.Source[b.Spans[n].Offset:at.Stop]
		} else {
			b.Spans = append(b.Spans, s)
		}
	}
}

var htmlLink = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^<(?:a|img)\s(?:[^>]*\s)?(?:href|src)=["']([^"'{}<>]+)["']`)
}}

// tag adds the target of an <a> or an <img>.
func (w *walker) tag(b *Block, start, stop int, s Span) {
	if at := htmlLink.Get().FindStringSubmatchIndex(w.Source[start:stop]); at != nil {
		s.Kind, s.Offset, s.Text = Target, start+at[2], w.Source[start+at[2]:start+at[3]]
		b.Spans = append(b.Spans, s)
	}
}

// continues is true where goldmark cut prose at a mark that meant nothing.
func continues(a, b Span) bool {
	return a.Kind == Prose && b.Kind == Prose && a.Offset+len(a.Text) == b.Offset
}

func (w *walker) comment(offset int, isBlock bool) {
	rest, isComment := strings.CutPrefix(strings.TrimLeft(w.Source[offset:], " \t"), "<!--")
	if !isComment {
		return
	}
	content, _, _ := strings.Cut(rest, "-->")
	line := w.Line(offset)
	w.Comments = append(w.Comments, Comment{strings.TrimSpace(content), line, line + strings.Count(content, "\n"), isBlock})
}
