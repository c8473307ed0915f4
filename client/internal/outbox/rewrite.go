package outbox

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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
	return b.locked(ctx, func() error { // so that none is a living write's
		for _, name := range names {
			if err := os.Remove(filepath.Join(string(b), name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	})
}

// finishPurges does for each waiting deletion what its process may have been killed in.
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
		if e.Items = slices.DeleteFunc(e.Items, func(it workspace.Item) bool { return it.ID == id }); len(e.Items) < before {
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
	swap := func(edges []workspace.Edge, evidence []string) {
		for i := range edges {
			if edges[i].To == from {
				edges[i].To = to
			}
		}
		if i := slices.Index(evidence, "item:"+from); i >= 0 {
			evidence[i] = "item:" + to
		}
	}
	return b.editAbout(ctx, from, func(e *Entry) {
		for _, it := range e.Items {
			swap(it.Edges, it.Evidence)
		}
		if e.Base != nil {
			swap(e.Base.Edges, e.Base.Evidence)
		}
		if e.Patch != nil && e.Patch.Edges != nil {
			swap(*e.Patch.Edges, nil)
		}
		if e.Patch != nil && e.Patch.Proof != nil {
			swap(nil, e.Patch.Proof.Evidence)
		}
	})
}

// retarget makes the patches that follow an entry change another item.
func (b Box) retarget(ctx context.Context, after *Entry, from, to string) error {
	return b.editAbout(ctx, from, func(e *Entry) {
		if e.path > after.path && e.Item == from && e.Patch != nil && e.Member.ID == after.Member.ID {
			e.Item = to
		}
	})
}
