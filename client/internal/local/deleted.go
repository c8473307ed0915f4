package local

import (
	"context"
	"slices"
)

// WasDeleted reports whether an item with that whole id has been deleted.
func (s Items) WasDeleted(ctx context.Context, id string) bool {
	captures := slices.DeleteFunc(slices.Clone(s.Sources), func(source Source) bool { _, is := source.(*Captures); return !is })
	captured, _ := Items{Sources: captures, Scope: s.Scope}.count(ctx, `SELECT 1 FROM captures WHERE id = ? AND history IS NULL`, id)
	copied, _ := s.Copied().count(ctx, `SELECT 1 FROM deleted WHERE id = ?`, id)
	return captured+copied > 0
}
