package client

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/memo/memo/client/internal/session"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// draft readies an item and its evidence for the gate.
func (c *Client) draft(it *workspace.Item, spellings []string) (verify.Draft, error) {
	d := verify.Draft{Item: it, Record: sync.OnceValue(c.recentRecord)}
	for _, spelling := range spellings {
		e, err := workspace.ParseEvidence(spelling)
		if err != nil {
			return d, err
		}
		e = c.asFile(e)
		e.Ref.Path, e.To.Path = c.fromRoot(e.Ref.Path), c.fromRoot(e.To.Path)
		d.Evidence = append(d.Evidence, e)
	}
	return d, nil
}

// asFile takes what looks like a symbol or a key for a file with # in its name, such as
// draft.md#2, if that file exists.
func (c *Client) asFile(e workspace.Evidence) workspace.Evidence {
	if c.repo == nil || e.Kind != workspace.SymbolEvidence && e.Kind != workspace.KeyEvidence {
		return e
	}
	has := func(file string) bool { return exists(filepath.Join(c.repo.Root, c.fromRoot(file))) }
	if whole := e.Ref.Path + "#" + e.Ref.Name + e.Text; has(whole) {
		return workspace.Evidence{Kind: workspace.FileEvidence, Ref: codegraph.Ref{Path: whole}}
	}
	return e
}

func (c *Client) recentRecord() verify.Record {
	if c.repo == nil {
		return verify.Record{}
	}
	return session.LogOf(c.link.Home, c.repo.Root).Recent(time.Now())
}

// fromRoot respells a path that is absolute, or that exists only when read from
// the working folder. Any other path is left for the gate to judge.
func (c *Client) fromRoot(file string) string {
	if file == "" || c.repo == nil {
		return file
	}
	file = filepath.ToSlash(file) // as teammates on other systems spell it
	full := filepath.FromSlash(file)
	if !filepath.IsAbs(full) {
		if filepath.IsLocal(full) && exists(filepath.Join(c.repo.Root, full)) {
			return file
		}
		if full = filepath.Join(c.link.Dir, full); !exists(full) {
			return file
		}
	}
	full, err := filepath.Abs(full)
	if err != nil {
		return file
	}
	// The root may be reached through a link; links below it are the gate's business.
	for dir := filepath.Dir(full); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && resolved == c.repo.Root {
			return filepath.ToSlash(full[len(dir)+1:])
		}
	}
	return file
}

// resolveEdges completes the ids that edges point at.
func (v *view) resolveEdges(edges []workspace.Edge) ([]workspace.Edge, error) {
	resolved := make([]workspace.Edge, len(edges))
	for i, edge := range edges {
		target, err := v.items.Find(edge.To)
		if err != nil {
			return nil, err
		}
		resolved[i] = workspace.Edge{Kind: edge.Kind, To: target.ID}
	}
	return resolved, nil
}

// Vet returns the pieces of evidence that a note could have without being rejected.
// It writes nothing.
func (c *Client) Vet(ctx context.Context, evidence []string) ([]string, error) {
	v, err := c.localView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return slices.DeleteFunc(slices.Clone(evidence), func(spelling string) bool {
		d, err := c.draft(&workspace.Item{Visibility: workspace.Private}, []string{spelling})
		return err != nil || v.checker.Prove(d).Gate == workspace.GateRejected
	}), nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
