package refs

import (
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/markdown"
)

// reach bounds, in bytes, each side of a sentence that never ends.
const reach = 400

// Sentences is a block's text on one line, with code in backticks and no link targets.
type Sentences struct {
	Text string

	spans  []markdown.Span
	starts []int // of each span in Text
	ends   []int // of each sentence but the last
}

// NewSentences reads a block that is not code.
func NewSentences(b *markdown.Block) *Sentences {
	s := &Sentences{spans: b.Spans}
	var text, masked strings.Builder // masked has no full stop that ends nothing
	for _, span := range b.Spans {
		s.starts = append(s.starts, text.Len())
		switch span.Kind {
		case markdown.Target:
		case markdown.CodeSpan:
			text.WriteString("`" + span.Text + "`")
			masked.WriteString(strings.Repeat("X", len(span.Text)+2))
		default:
			piece := strings.ReplaceAll(span.Text, "\n", " ")
			text.WriteString(piece)
			masked.WriteString(strings.ReplaceAll(strings.ReplaceAll(piece, "e.g.", "e_g_"), "i.e.", "i_e_"))
		}
	}
	s.Text = text.String()
	for _, at := range spelling.Get().boundary.FindAllStringIndex(masked.String(), -1) {
		s.ends = append(s.ends, at[0])
	}
	return s
}

// Around returns the sentence on each side of length bytes at an offset of the
// block's span with that index.
func (s *Sentences) Around(span, offset, length int) (before, after string) {
	start := s.starts[span] + offset
	end := start + length
	switch s.spans[span].Kind {
	case markdown.Target:
		start, end = s.starts[span], s.starts[span]
	case markdown.CodeSpan:
		start = s.starts[span]
		end = start + len(s.spans[span].Text) + 2
	}
	first, last := max(start-reach, 0), min(end+reach, len(s.Text))
	if i, _ := slices.BinarySearch(s.ends, start); i > 0 {
		first = max(first, s.ends[i-1]+1)
	}
	if i, _ := slices.BinarySearch(s.ends, end); i < len(s.ends) {
		last = min(last, s.ends[i])
	}
	return s.Text[first:start], s.Text[end:last]
}
