package outbox

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Final reports whether the gateway refused a change for what it is, so that
// sending it again would be no use. Any other failure is one to wait out, be it a
// key that needs replacing or a code that this build does not know.
func Final(err error) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	if !ok {
		return false
	}
	switch refusal.Code {
	case api.Invalid, api.Forbidden, api.NotFound, api.NoWorkspace, api.Ambiguous, api.Conflict, api.Rebound, api.Deleted, api.TooLarge:
		return true
	default:
		return false
	}
}

func (e *Entry) route() string {
	route := "/v1/workspaces/" + url.PathEscape(e.Workspace) + "/items"
	if e.Item != "" {
		route += "/" + e.Item
	}
	return route
}

// Send makes the entry's call, and returns a result for each of its items.
func (e *Entry) Send(ctx context.Context, conn remote.Conn) ([]api.WriteResult, error) {
	switch {
	case e.Patch != nil:
		return e.merge(ctx, conn, e.Base.Revision)
	case e.IsDeletion():
		err := conn.Do(ctx, http.MethodDelete, e.route()+"?operation="+e.Operation, nil, nil)
		return []api.WriteResult{{Item: workspace.Item{ID: e.Item}, Deleted: true}}, err
	}
	var answer api.Written
	if err := conn.Post(ctx, e.route(), api.NewItems{Items: e.Items, Operation: e.Operation}, &answer); err != nil {
		return nil, err
	}
	if len(answer.Results) != len(e.Items) {
		return nil, errors.New("the gateway did not answer for every note")
	}
	return answer.Results, nil
}

func (e *Entry) sendPatch(ctx context.Context, conn remote.Conn, patch api.ItemPatch) ([]api.WriteResult, error) {
	patch.Operation = e.Operation
	results := make([]api.WriteResult, 1)
	return results, conn.Do(ctx, http.MethodPatch, e.route(), patch, &results[0].Item)
}
