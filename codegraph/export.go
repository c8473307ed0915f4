package codegraph

import (
	"bufio"
	"encoding/json"
	"io"
	"iter"
)

type symbolRow struct {
	Type string `json:"type"`
	Path string `json:"path"`
	Name string `json:"name"`
	Kind string `json:"kind"`
	Line int    `json:"line"`
}

type edgeRow struct {
	Type string `json:"type"`
	From string `json:"from"`
	To   string `json:"to"`
	Via  string `json:"via,omitempty"`
}

// Export writes the whole graph as JSON lines, always in the same order: every
// symbol, then each file's imports and calls.
func (g *Graph) Export(w io.Writer) error {
	g.linkAll()
	out := bufio.NewWriter(w)
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	for row := range g.rows() {
		if err := enc.Encode(row); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (g *Graph) rows() iter.Seq[any] {
	p := g.project
	return func(yield func(any) bool) {
		for _, path := range p.paths {
			for _, s := range g.Symbols(path) {
				if !yield(symbolRow{"symbol", path, s.Name, s.Kind, s.Line}) {
					return
				}
			}
		}
		for _, path := range p.paths {
			for _, to := range p.imports(path) {
				if !yield(edgeRow{Type: "import", From: path, To: to}) {
					return
				}
			}
			for _, c := range p.calls(path) {
				if !yield(edgeRow{"call", c.from.String(), c.to.String(), string(c.via)}) {
					return
				}
			}
		}
	}
}
