package outbox

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/workspace"
)

// Purge takes the text of an item that is being deleted out of the box.
func (b Box) Purge(ctx context.Context, id string) error {
	entries, err := b.Entries()
	if err != nil {
		return err
	}
	return errors.Join(b.purge(ctx, entries, id), b.sweep(ctx))
}

// sweep removes the temporary files of writes that were killed, which hold notes' text.
func (b Box) sweep(ctx context.Context) error {
	names, _ := fs.Glob(os.DirFS(string(b)), ".*.json.tmp*")
	if len(names) == 0 {
		return nil
	}
	return b.locked(ctx, func() error { // so that no write is in progress
		for _, name := range names {
			if err := os.RemoveAll(filepath.Join(string(b), name)); err != nil {
				return err
			}
		}
		return nil
	})
}

// finishPurges repeats the purge of each waiting deletion, in case its process was killed.
func (b Box) finishPurges(ctx context.Context, entries []*Entry) error {
	for i, e := range entries {
		if e.Waiting() && e.IsDeletion() {
			if err := b.purge(ctx, entries[:i], e.Item); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b Box) purge(ctx context.Context, entries []*Entry, id string) error {
	return b.editAmong(ctx, entries, id, func(e *Entry) {
		before := len(e.Items)
		e.Items = slices.DeleteFunc(e.Items, func(it workspace.Item) bool { return it.ID == id })
		if len(e.Items) < before {
			// The gateway ties an operation to its items. Their own ids keep the rest
			// from being stored twice.
			e.Operation = workspace.NewID()
		}
		if e.Item == id && e.Patch != nil {
			e.Item = ""
		}
	})
}

// relink makes the entries that cite or link to an item name the one that the
// gateway has in its place.
func (b Box) relink(ctx context.Context, from, to string) error {
	renamed := map[string]string{from: to}
	return b.editAbout(ctx, from, func(e *Entry) {
		for _, it := range e.Items {
			Relink(it.Edges, it.Evidence, renamed)
		}
		if e.Base != nil {
			Relink(e.Base.Edges, e.Base.Evidence, renamed)
		}
		if e.Patch != nil && e.Patch.Edges != nil {
			Relink(*e.Patch.Edges, nil, renamed)
		}
		if e.Patch != nil && e.Patch.Proof != nil {
			Relink(nil, e.Patch.Proof.Evidence, renamed)
		}
	})
}

// Relink points edges and item: evidence at the new ids of renamed items.
func Relink(edges []workspace.Edge, evidence []string, renamed map[string]string) {
	for i, edge := range edges {
		edges[i].To = cmp.Or(renamed[edge.To], edge.To)
	}
	for i, spelling := range evidence {
		if id, ok := renamed[strings.TrimPrefix(spelling, "item:")]; ok {
			evidence[i] = "item:" + id
		}
	}
}

// retarget makes the patches that follow an entry change another item.
func (b Box) retarget(ctx context.Context, after *Entry, from, to string) error {
	return b.editAbout(ctx, from, func(e *Entry) {
		if e.path > after.path && e.Item == from && e.Patch != nil && e.Member.ID == after.Member.ID {
			e.Item = to
		}
	})
}
