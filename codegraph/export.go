package codegraph

import (
	"bufio"
	"encoding/json"
	"io"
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
	write := func(row any) { _ = enc.Encode(row) } // out keeps the first error for Flush
	for _, path := range g.project.paths {
		for _, s := range g.Symbols(path) {
			write(symbolRow{"symbol", path, s.Name, s.Kind, s.Line})
		}
	}
	for _, path := range g.project.paths {
		for _, to := range g.project.imports(path) {
			write(edgeRow{Type: "import", From: path, To: to})
		}
		for _, c := range g.project.calls(path) {
			write(edgeRow{"call", c.from.String(), c.to.String(), string(c.via)})
		}
	}
	return out.Flush()
}
