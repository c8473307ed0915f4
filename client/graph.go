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

// notesAbout returns the verified items whose evidence names a symbol or a file.
func (v *view) notesAbout(ref codegraph.Ref) (entries []string) {
	_ = v.items.db.About(v.ctx, ref, func(it *workspace.Item) bool {
		if r := v.read(it); r.State == workspace.Verified && !r.Remote {
			entries = append(entries, lens.Entry(&r, time.Now()))
		}
		return len(entries) < notesPerSymbol
	})
	return entries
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
	files []index.File
	graph *codegraph.Graph
	index *retrieve.Index
}

// warmIndex keeps the last graph for as long as its files stay the same.
type warmIndex struct {
	mu   sync.Mutex
	last *indexedGraph
}

func (w *warmIndex) get(v *view) (*indexedGraph, error) {
	if v.checkout == nil {
		graph, err := v.library.Latest(v.ctx)
		if remote.Is(err, api.NotFound) {
			err = errors.New("the gateway has no graph of this repo yet; run `memo sync` in a clone of it")
		}
		if err != nil {
			return nil, err
		}
		return &indexedGraph{graph: graph, index: retrieve.NewIndex(graph)}, nil
	}
	files, err := v.checkout.GraphFiles()
	if err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.last == nil || !slices.EqualFunc(files, w.last.files, func(a, b index.File) bool { return a.Entry == b.Entry }) {
		graph, err := v.checkout.GraphOf(files)
		if err != nil {
			return nil, err
		}
		w.last = &indexedGraph{files, graph, retrieve.NewIndex(graph)}
	}
	return w.last, nil
}
