package verify

import "github.com/memo/memo/workspace"

// probeContent checks a file, lines, a quote or a key against the file's content.
func (c *Checker) probeContent(content []byte, cl claim) finding {
	switch {
	case cl.Kind == workspace.LinesEvidence:
		return probeLines(content, cl)
	case cl.Kind == workspace.QuoteEvidence:
		return c.probeQuote(content, cl)
	case cl.Kind == workspace.KeyEvidence:
		return c.probeKey(content, cl)
	case hashFile(content) != cl.pin.FileHash:
		return failure(differs, "%s changed", cl.Ref.Path)
	}
	return finding{}
}
