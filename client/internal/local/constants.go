package local

import (
	"context"
	"strings"

	"github.com/memo/memo/workspace"
)

// byConstant starts an anchor that is a constant in an item's footprint. No path starts
// with it.
const byConstant = "./"

// Reading visits, newest first, the items whose cited code reads a constant, given as
// path#name, or any constant of a file, given as path#.
func (s Items) Reading(ctx context.Context, constant string, visit func(*workspace.Item) bool) error {
	first, last := byConstant+constant, byConstant+constant
	if file, whole := strings.CutSuffix(first, "#"); whole {
		last = file + "$"
	}
	return s.items(ctx, visit, `SELECT (SELECT body FROM items WHERE id = item) FROM
		(SELECT DISTINCT time, item FROM anchors WHERE ref BETWEEN ? AND ? ORDER BY time DESC LIMIT -1)`, first, last)
}
