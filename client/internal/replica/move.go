package replica

import (
	"context"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// MoveOut takes from the gateway notes that files now have, in a way that lets them come
// back. It returns the ids of those that went, which are the ones still as they were read.
func (r *Replica) MoveOut(ctx context.Context, items ...*workspace.Item) ([]string, error) {
	var request protocol.MoveOut
	for _, it := range items {
		request.Items = append(request.Items, protocol.ItemRevision{ID: it.ID, Revision: it.Revision})
	}
	gone, err := remote.MoveOut.Call(ctx, r.Conn, request)
	if remote.Is(err, api.NotFound) {
		return nil, problem.New("this gateway is too old to hand notes over, so they are in both places", "ask its operator to upgrade it")
	} else if err != nil {
		return nil, err
	}
	return gone.Items, r.Pull(ctx)
}
