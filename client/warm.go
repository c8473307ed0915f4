package client

import (
	"sync"

	"github.com/memo/memo/client/internal/codefacts"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/retrieve"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
)

// indexedGraph is the whole graph of some files, ready for questions.
type indexedGraph struct {
	whole *codefacts.Whole
	graph *codegraph.Graph
	index *retrieve.Index
}

// warmIndex keeps the graph from one request to the next.
type warmIndex struct {
	shelf codefacts.Shelf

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
			err = problem.New("the gateway has no graph of this repo yet", "run `memo sync` in a clone of it")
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

func (w *warmIndex) moveTo(whole *codefacts.Whole) {
	if w.last.whole == nil {
		graph := whole.Graph()
		w.last = indexedGraph{whole, graph, retrieve.NewIndex(graph)}
	} else if changed := whole.ChangedSince(w.last.whole); len(changed) > 0 {
		w.last.whole, w.last.graph = whole, whole.Graph()
		w.last.index.Update(w.last.graph, changed)
	}
}
