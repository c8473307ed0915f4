package adopt

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/checkout"
	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/keys"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

const maxEvidence = 20

// code is the repo at one commit.
type code struct {
	at, here *checkout.Checkout
	checker  *verify.Checker
	files    *refs.Files
	symbols  map[string][]codegraph.Ref
}

func newCode(at, here *checkout.Checkout, repo string) *code {
	return &code{at, here, verify.New(at, nil, repo), refs.NewFiles(at.Paths()), map[string][]codegraph.Ref{}}
}

// prove gives a part of a point the evidence that it names, and that which only the headings
// name. It is pinned only if this is the code that the part was written about, and all that
// it names was there.
func (c *code) prove(it *workspace.Item, change *Change, part writing) workspace.Proof {
	dir := "."
	if change.File.Tracked {
		dir = path.Dir(change.File.Name)
	}
	draft := verify.Draft{Item: it}
	for _, spelling := range append(c.evidence(change.Point, dir), c.scripts(part.text, dir)...) {
		if !names(part.text, spelling) && names(change.Body, spelling) {
			continue
		}
		e, err := workspace.ParseEvidence(spelling)
		holds := err == nil && c.checker.Prove(verify.Draft{Item: it, Evidence: []workspace.Evidence{e}}).Gate == workspace.GateAccepted
		if holds && len(draft.Evidence) < maxEvidence {
			draft.Evidence = append(draft.Evidence, e)
		}
	}
	proof := c.checker.Prove(draft).Proof
	if part.commit == "" || slices.ContainsFunc(named(part.text), func(r refs.Ref) bool { return c.lacks(r, dir) }) {
		proof.Gate, proof.Pins = workspace.GateRejected, nil
	}
	return proof
}

// joined makes one proof of those of a point's parts, oldest first, so that the older pin
// counts. It is pending if a part was rejected, or if none has evidence.
func joined(parts []workspace.Proof) workspace.Proof {
	proof := workspace.Proof{Gate: workspace.GateAccepted, Evidence: []string{}}
	for _, part := range parts {
		if part.Gate == workspace.GateRejected {
			proof.Gate = workspace.GatePending
		}
		for i, spelling := range part.Evidence {
			if slices.Contains(proof.Evidence, spelling) || len(proof.Evidence) == maxEvidence {
				continue
			}
			if proof.Evidence = append(proof.Evidence, spelling); len(part.Pins) > 0 {
				proof.Pins = append(proof.Pins, part.Pins[i])
			}
		}
	}
	if proof.Gate == workspace.GatePending || len(proof.Evidence) == 0 {
		proof.Gate, proof.Pins = workspace.GatePending, nil
	}
	return proof
}

// scripts returns the keys of the nearest package.json that a text's commands may run.
func (c *code) scripts(text, dir string) (spellings []string) {
	if manifests := c.files.Find("package.json", dir); len(manifests) == 1 {
		for _, m := range markup.Get().script.FindAllStringSubmatch(text, -1) {
			spellings = append(spellings, manifests[0]+"#scripts."+m[1])
		}
	}
	return spellings
}

// evidence takes from the headings only the files that tell where a symbol is, unless
// the body names nothing. Other prose verifies nothing, so Markdown is left out.
func (c *code) evidence(p Point, dir string) (spellings []string) {
	found := named(p.Body)
	for _, r := range named(p.Context) {
		if r.Form == refs.Quoted || r.Path != "" {
			found = append(found, r)
		}
	}
	for _, spelling := range c.files.Evidence(found, dir, c.declared) {
		if quoted := c.quotedKeys(spelling, p.Body); len(quoted) > 0 {
			spellings = append(spellings, quoted...)
		} else if !isMarkdown(spelling) {
			spellings = append(spellings, spelling)
		}
	}
	return spellings
}

// quotedKeys returns the keys of a JSON, TOML or YAML file that a text has in backticks.
func (c *code) quotedKeys(file, text string) []string {
	if keys.Format(file) == "" {
		return nil
	}
	return slices.DeleteFunc(c.checker.Narrow(text, []string{file}), func(spelling string) bool {
		name := spelling[strings.LastIndexAny(spelling, "#.")+1:]
		return !strings.Contains(text, "`"+name+"`") && !strings.Contains(text, "."+name+"`")
	})
}

func (c *code) declared(name string) []codegraph.Ref {
	if _, ok := c.symbols[name]; !ok {
		c.symbols[name] = nil
		graph := c.at.Survey(name)
		for _, file := range graph.Paths() {
			for _, symbol := range graph.Symbols(file) {
				if symbol.Name == name || strings.HasSuffix(symbol.Name, "."+name) {
					c.symbols[name] = append(c.symbols[name], symbol.Ref)
				}
			}
		}
	}
	return c.symbols[name]
}

// lacks reports whether a reference was wrong already: a file that its folder does not
// have, or a symbol that its file does not mention.
func (c *code) lacks(r refs.Ref, dir string) bool {
	if files := c.files.Find(r.File, dir); r.File != "" && len(files) == 1 {
		content, err := c.at.Read(files[0])
		return err == nil && !bytes.Contains(content, []byte(r.Symbol[strings.LastIndex(r.Symbol, ".")+1:]))
	}
	top, _, inFolder := strings.Cut(r.Path, "/")
	return inFolder && top != "." && c.files.IsFolder(top) && path.Ext(r.Path) != "" && !refs.IsGlob(r.Path) &&
		len(c.files.Find(r.Path, dir)) == 0 && !c.here.Ignores(r.Path)
}
