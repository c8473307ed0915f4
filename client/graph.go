package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"time"

	"github.com/memo/memo/client/internal/retrieve"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

const notesPerSymbol = 5

// Retrieval is the code graph's answer to a question.
type Retrieval struct {
	Text    string   `json:"text"`
	Tokens  int      `json:"tokens"`  // the estimate for Text
	Symbols []Symbol `json:"symbols"` // those that answer the question, best first; never nil
}

// Symbol is a declaration in the code.
type Symbol struct {
	Path string `json:"path"`
	Name string `json:"name"` // such as Cart.total
	Kind string `json:"kind"`
	Line int    `json:"line"`
}

// Retrieve answers a name, path#name, a path or a question from the code graph,
// within a budget of tokens (2,000 if zero). Uncommitted and untracked files count.
func (c *Client) Retrieve(ctx context.Context, query string, budget int) (*Retrieval, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	code, err := c.warm.get(v)
	if err != nil {
		return nil, err
	}
	request := retrieve.Request{Query: query, Budget: budget, Notes: v.notesAbout}
	if v.checkout != nil {
		request.Source = func(path string) ([]byte, bool) {
			content, err := v.checkout.Read(path)
			return content, err == nil
		}
	}
	result := code.index.Retrieve(request)
	answer := &Retrieval{Text: result.Text, Tokens: result.Tokens, Symbols: make([]Symbol, len(result.Symbols))}
	for i, hit := range result.Symbols {
		answer.Symbols[i] = Symbol(hit)
	}
	return answer, nil
}

// notesAbout returns the verified items whose evidence names a symbol or a file,
// under this name or one that it had before.
func (v *view) notesAbout(ref codegraph.Ref) (entries []string) {
	isAbout := func(spelling string) bool {
		e, err := workspace.ParseEvidence(spelling)
		return err == nil && (e.Ref == ref || e.To == ref)
	}
	_ = v.items.About(v.ctx, ref, v.fingerprint(ref), func(it *workspace.Item) bool {
		if r := v.read(it); r.State == workspace.Verified && !r.Remote && slices.ContainsFunc(r.Located(), isAbout) {
			entries = append(entries, lens.Entry(&r, time.Now()))
		}
		return len(entries) < notesPerSymbol
	})
	return entries
}

// fingerprint costs a parse, so it is left empty while no item pins a symbol.
func (v *view) fingerprint(ref codegraph.Ref) string {
	if v.checkout == nil || ref.Name == "" || !v.items.PinsSymbols(v.ctx) {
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

var errNoClone = errors.New("the workspace is open without a clone, so there are no files to read")

// ReadFile returns a file of the work tree, by its path from the repo's root. The
// path may come from a model: as with evidence, only a regular file inside the
// repo that git does not ignore can be read.
func (c *Client) ReadFile(ctx context.Context, name string) ([]byte, error) {
	v, err := c.fileView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	content, err := v.checkout.Read(path.Clean(name))
	if err != nil {
		return nil, fmt.Errorf("cannot read %q: %w", name, err)
	}
	return content, nil
}

// Files lists, in order, the work tree's files that git does not ignore.
func (c *Client) Files(ctx context.Context) ([]string, error) {
	v, err := c.fileView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return v.checkout.Paths(), nil
}

func (c *Client) fileView(ctx context.Context) (*view, error) {
	if c.repo == nil {
		return nil, errNoClone
	}
	return c.localView(ctx)
}
