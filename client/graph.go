package client

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/memo/memo/client/internal/index"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/gateway/api"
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

// indexedGraph is the whole graph of some files, ready for questions.
type indexedGraph struct {
	whole *index.Whole
	graph *codegraph.Graph
	index *retrieve.Index
}

// warmIndex keeps the graph from one request to the next.
type warmIndex struct {
	shelf index.Shelf

	mu   sync.Mutex
	last indexedGraph
	// What last shows: a work tree's stamp and HEAD, or with no clone a snapshot.
	stamp    uint64
	head     string
	snapshot api.SnapshotID
}

func (w *warmIndex) get(v *view) (indexedGraph, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if v.checkout == nil {
		whole, id, err := v.library.Latest(v.ctx, w.snapshot)
		if remote.Is(err, api.NotFound) {
			err = errors.New("the gateway has no graph of this repo yet; run `memo sync` in a clone of it")
		}
		if whole != nil {
			w.snapshot = id
			w.moveTo(whole)
		}
		return w.last, err
	}
	if !w.isCurrent(v) {
		whole, err := v.checkout.Whole()
		if err != nil {
			return indexedGraph{}, err
		}
		w.stamp, w.head = v.stamp, v.checkout.Head()
		w.moveTo(whole)
	}
	return w.last, nil
}

func (w *warmIndex) isCurrent(v *view) bool {
	return v.stamp != 0 && v.stamp <= w.stamp && v.checkout.Head() == w.head
}

// isWithin reports, without loading it, whether a clone's graph has at most that
// many files.
func (w *warmIndex) isWithin(v *view, files int) bool {
	if v.checkout == nil {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.isCurrent(v) {
		return w.last.whole.Len() <= files
	}
	listed, err := v.checkout.GraphFiles()
	return err == nil && len(listed) <= files
}

func (w *warmIndex) moveTo(whole *index.Whole) {
	if w.last.whole == nil {
		graph := whole.Graph()
		w.last = indexedGraph{whole, graph, retrieve.NewIndex(graph)}
	} else if changed := whole.ChangedSince(w.last.whole); len(changed) > 0 {
		w.last.whole, w.last.graph = whole, whole.Graph()
		w.last.index.Update(w.last.graph, changed)
	}
}
