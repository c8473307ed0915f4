package local

import (
	"context"

	"github.com/memo/memo/workspace"
)

// byAwaited starts an anchor that is the id of the member whose pin an item awaits.
// No path starts with it.
const byAwaited = "../"

// Awaiting returns the items that wait for the member to pin them.
func (s Items) Awaiting(ctx context.Context, member string) (found []*workspace.Item, err error) {
	collect := func(it *workspace.Item) bool { found = append(found, it); return true }
	err = s.items(ctx, collect, `SELECT body FROM items WHERE id IN (SELECT item FROM anchors WHERE ref = ?)`, byAwaited+member)
	return found, err
}
