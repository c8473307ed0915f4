package index

import (
	"slices"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/workspace"
)

// Changes gathers what a transaction does to the index, because a batch rewrites
// each posting list once. The zero value is ready.
type Changes struct{ byWorkspace map[string]*batch }

type batch struct {
	removed []*workspace.Item
	added   []*workspace.Item // nil where one was removed again
	place   map[string]int    // in added, by id
}

func (c *Changes) in(workspaceID string) *batch {
	if c.byWorkspace == nil {
		c.byWorkspace = map[string]*batch{}
	}
	if c.byWorkspace[workspaceID] == nil {
		c.byWorkspace[workspaceID] = &batch{place: map[string]int{}}
	}
	return c.byWorkspace[workspaceID]
}

// Add is [Add] at the next Flush.
func (c *Changes) Add(workspaceID string, it *workspace.Item) {
	b := c.in(workspaceID)
	b.place[it.ID] = len(b.added)
	b.added = append(b.added, it)
}

// Remove is [Remove] at the next Flush.
func (c *Changes) Remove(workspaceID string, it *workspace.Item) {
	b := c.in(workspaceID)
	if i, ok := b.place[it.ID]; ok {
		b.added[i] = nil
		return
	}
	b.removed = append(b.removed, it)
}

// Flush writes the changes. It is called once.
func (c *Changes) Flush(tx *database.Tx) error {
	for workspaceID, b := range c.byWorkspace {
		if err := Remove(tx, workspaceID, b.removed...); err != nil {
			return err
		}
		added := slices.DeleteFunc(b.added, func(it *workspace.Item) bool { return it == nil })
		if err := Add(tx, workspaceID, added...); err != nil {
			return err
		}
	}
	return nil
}
