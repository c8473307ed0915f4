package verify

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
)

// maxPlaces is how many of a quote's places are told apart.
const maxPlaces = 16

// copies gives the first line of each place that has the quote, or the same lines.
func (r *region) copies() (firsts []int) {
	switch {
	case r.Kind == workspace.QuoteEvidence:
		for _, lines := range QuoteSpans(bytes.Join(r.lines, []byte("\n")), r.Text) {
			firsts = append(firsts, lines[0])
		}
	case r.Kind == workspace.LinesEvidence && r.Last <= len(r.lines):
		cited := r.lines[r.First-1 : r.Last]
		for i := 0; i+len(cited) <= len(r.lines); i++ {
			if slices.EqualFunc(r.lines[i:i+len(cited)], cited, bytes.Equal) {
				firsts = append(firsts, i+1)
			}
		}
	}
	return firsts
}

// heading hashes the line under which a line stands: the nearest above that is
// indented less, or opens a section. In code, the symbol around it does this job.
func (r *region) heading(n int) string {
	if _, err := r.tree.Outline(r.Ref.Path); err == nil {
		return short()
	}
	indent := func(line []byte) int { return len(line) - len(bytes.TrimLeft(line, " \t")) }
	for _, line := range slices.Backward(r.lines[:n-1]) {
		text := bytes.TrimSpace(line)
		if len(text) == 0 || text[0] == '#' || hasSecret(text) {
			continue
		}
		if indent(line) < indent(r.lines[n-1]) || line[0] == '[' {
			return short(string(unformatted(text)))
		}
	}
	return short()
}

// places is for what stands in several places, where one could pass for another. It
// has their number, then the heading of each that is cited.
func (r *region) places() string {
	count := len(r.copies())
	if count < 2 {
		return ""
	}
	fields := []string{strconv.Itoa(count)}
	for _, s := range r.spans {
		fields = append(fields, r.heading(s.First))
	}
	return joinHashes(fields)
}

func (m *comparison) comparePlaces() {
	pinned, file := strings.Fields(m.cl.pin.Footprint.Places), codegraph.Ref{Path: m.Ref.Path}
	if len(pinned) == 0 || slices.ContainsFunc(m.Differences, func(d difference) bool { return d.Old == file }) {
		return
	}
	copies := m.copies()
	d := difference{Old: file, New: file, Caveat: true, Copies: true}
	if count, _ := strconv.Atoi(pinned[0]); len(copies) < count {
		d.What = fmt.Sprintf("%s stood in %d places, and now stands in %d", m.cl, count, len(copies))
	} else if slices.ContainsFunc(pinned[1:], func(old string) bool {
		return !slices.ContainsFunc(copies, func(n int) bool { return m.heading(n) == old })
	}) {
		d.What = fmt.Sprintf("%s has gone from a place where it stood, and stands in others", m.cl)
	}
	if d.What != "" {
		m.Differences = slices.Insert(m.Differences, 0, d)
	}
}
