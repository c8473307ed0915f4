package client

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
	"github.com/memo/memo/workspace/retrieve"
)

const (
	defaultRetrieveBudget = 2000
	notesPerSymbol        = 5
)

// Retrieve answers a name, path#name, a path or a question from the code graph,
// within a budget of tokens (2,000 if zero). Uncommitted and untracked files count.
func (c *Client) Retrieve(ctx context.Context, query string, budget int) (*retrieve.Result, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	code, err := c.warm.get(v)
	if err != nil {
		return nil, err
	}
	if budget <= 0 {
		budget = defaultRetrieveBudget
	}
	request := retrieve.Request{Query: query, Budget: budget, Notes: v.notesAbout}
	if v.checkout != nil {
		request.Source = func(path string) ([]byte, bool) {
			content, err := v.checkout.Read(path)
			return content, err == nil
		}
	}
	return new(code.index.Retrieve(request)), nil
}

// notesAbout returns the verified items whose evidence names a symbol or a file,
// under this name or one that it had before.
func (v *view) notesAbout(ref codegraph.Ref) (entries []string) {
	isAbout := func(spelling string) bool {
		e, err := workspace.ParseEvidence(spelling)
		return err == nil && (e.Ref == ref || e.To == ref)
	}
	_ = v.items.db.About(v.ctx, ref, v.fingerprint(ref), func(it *workspace.Item) bool {
		if r := v.read(it); r.State == workspace.Verified && !r.Remote && slices.ContainsFunc(r.Located(), isAbout) {
			entries = append(entries, lens.Entry(&r, time.Now()))
		}
		return len(entries) < notesPerSymbol
	})
	return entries
}

// fingerprint costs a parse, so it is left empty while no item pins a symbol.
func (v *view) fingerprint(ref codegraph.Ref) string {
	if v.checkout == nil || ref.Name == "" || !v.items.db.PinsSymbols(v.ctx) {
		return ""
	}
	outline, _ := v.checkout.Outline(ref.Path)
	if i := slices.IndexFunc(outline.Symbols, func(d codegraph.Declaration) bool { return d.Name == ref.Name }); i >= 0 {
		return outline.Symbols[i].Fingerprint
	}
	return ""
}

// ExportGraph writes the graph's symbols, imports and calls as JSON lines.
func (c *Client) ExportGraph(ctx context.Context, w io.Writer) error {
	v, err := c.view(ctx)
	if err != nil {
		return err
	}
	defer v.close()
	code, err := c.warm.get(v)
	if err != nil {
		return err
	}
	return code.graph.Export(w)
}
