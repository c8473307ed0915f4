package store

import (
	"slices"

	"github.com/memo/memo/gateway/internal/search"
	"github.com/memo/memo/workspace"
)

// indexChanges are one workspace's changes to the search index. They wait for
// the end of the transaction, because a batch rewrites each posting list once.
type indexChanges struct {
	removed []*workspace.Item
	added   []*workspace.Item // nil where one was removed again
	place   map[string]int    // in added, by id
}

func (t *tx) indexOf(workspaceID string) *indexChanges {
	if t.index == nil {
		t.index = map[string]*indexChanges{}
	}
	if t.index[workspaceID] == nil {
		t.index[workspaceID] = &indexChanges{place: map[string]int{}}
	}
	return t.index[workspaceID]
}

func (x *indexChanges) add(it *workspace.Item) {
	x.place[it.ID] = len(x.added)
	x.added = append(x.added, it)
}

func (x *indexChanges) remove(it *workspace.Item) {
	if i, ok := x.place[it.ID]; ok {
		x.added[i] = nil
		return
	}
	x.removed = append(x.removed, it)
}

func (t *tx) flushIndex() error {
	for workspaceID, x := range t.index {
		if err := search.Remove(t.Tx, workspaceID, x.removed...); err != nil {
			return err
		}
		added := slices.DeleteFunc(x.added, func(it *workspace.Item) bool { return it == nil })
		if err := search.Add(t.Tx, workspaceID, added...); err != nil {
			return err
		}
	}
	return nil
}
