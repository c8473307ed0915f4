package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// In returns a Conn to another workspace. It names no repo, since the caller's is not
// bound there.
func (c Conn) In(workspaceID string) Conn {
	c.Workspace, c.Repo = workspaceID, ""
	return c
}

func (c Conn) path(route string) string {
	return "/v1/workspaces/" + url.PathEscape(c.Workspace) + route
}

// Describe returns the workspace.
func (c Conn) Describe(ctx context.Context) (*api.Workspace, error) {
	return get[api.Workspace](ctx, c, c.path(""))
}

// JoinCode makes a code that admits a guest.
func (c Conn) JoinCode(ctx context.Context, in api.NewCode) (*api.Code, error) {
	return post[api.Code](ctx, c, c.path("/join-codes"), in)
}

// Guests lists the workspace's guests.
func (c Conn) Guests(ctx context.Context) ([]api.Member, error) {
	return list[api.Member](ctx, c, c.path("/guests"))
}

// RemoveGuest removes one of them.
func (c Conn) RemoveGuest(ctx context.Context, id string) (*api.Member, error) {
	return remove[api.Member](ctx, c, c.path("/guests"), id)
}

// AddItems writes items, and returns a result for each.
func (c Conn) AddItems(ctx context.Context, in api.NewItems) ([]api.WriteResult, error) {
	answer, err := post[api.Written](ctx, c, c.path("/items"), in)
	if err != nil {
		return nil, err
	}
	if len(answer.Results) != len(in.Items) {
		return nil, errors.New("the gateway did not answer for every note")
	}
	return answer.Results, nil
}

// Item returns one item.
func (c Conn) Item(ctx context.Context, id string) (*workspace.Item, error) {
	return get[workspace.Item](ctx, c, c.path("/items/"+id))
}

// PatchItem changes an item.
func (c Conn) PatchItem(ctx context.Context, id string, in api.ItemPatch) (*workspace.Item, error) {
	return call[workspace.Item](ctx, c, http.MethodPatch, c.path("/items/"+id), in)
}

// DeleteItem deletes an item. An operation's id, if given, makes a retry succeed.
func (c Conn) DeleteItem(ctx context.Context, id, operation string) error {
	return c.do(ctx, http.MethodDelete, c.path("/items/"+id+"?operation="+operation), nil, nil)
}

// History lists what has happened to an item.
func (c Conn) History(ctx context.Context, id string) ([]api.Event, error) {
	return list[api.Event](ctx, c, c.path("/items/"+id+"/history"))
}

// Changes returns a page of the feed.
func (c Conn) Changes(ctx context.Context, epoch string, after int64) (*api.Changes, error) {
	page, err := get[api.Changes](ctx, c, c.path(fmt.Sprintf("/changes?after=%d&epoch=%s", after, url.QueryEscape(epoch))))
	if err == nil && page.Epoch == "" {
		return nil, c.notAGateway()
	}
	return page, err
}

// Search returns a page of ranked items.
func (c Conn) Search(ctx context.Context, in api.Search) (*api.Hits, error) {
	return post[api.Hits](ctx, c, c.path("/search"), in)
}

// Candidates returns the items for a lens.
func (c Conn) Candidates(ctx context.Context, in api.Gather) (*api.Candidates, error) {
	return post[api.Candidates](ctx, c, c.path("/candidates"), in)
}

// RecordServing counts the items that a lens served.
func (c Conn) RecordServing(ctx context.Context, in api.Serving) error {
	return c.do(ctx, http.MethodPost, c.path("/servings"), in, nil)
}

// Report says which items hold on the default branch, and returns the report in force.
func (c Conn) Report(ctx context.Context, in api.Report) (*api.ReportHead, error) {
	return post[api.ReportHead](ctx, c, c.path("/reports"), in)
}

// LatestReport returns the report in force.
func (c Conn) LatestReport(ctx context.Context) (*api.ReportHead, error) {
	return get[api.ReportHead](ctx, c, c.path("/reports/latest"))
}

// AddFacts uploads files' facts.
func (c Conn) AddFacts(ctx context.Context, in api.FactBatch) error {
	return c.do(ctx, http.MethodPost, c.path("/facts"), in, nil)
}

// MissingFacts returns those of the keys that the gateway has no facts for.
func (c Conn) MissingFacts(ctx context.Context, in api.FactKeys) (*api.FactKeys, error) {
	return post[api.FactKeys](ctx, c, c.path("/facts/missing"), in)
}

// FetchFacts downloads files' facts.
func (c Conn) FetchFacts(ctx context.Context, in api.FactKeys) (*api.FactBatch, error) {
	return post[api.FactBatch](ctx, c, c.path("/facts/fetch"), in)
}

// AddSnapshot stores a commit's list of files.
func (c Conn) AddSnapshot(ctx context.Context, in api.Snapshot) (*api.SnapshotInfo, error) {
	return post[api.SnapshotInfo](ctx, c, c.path("/snapshots"), in)
}

// Snapshot describes a commit's snapshot.
func (c Conn) Snapshot(ctx context.Context, commit, scope string) (*api.SnapshotInfo, error) {
	return get[api.SnapshotInfo](ctx, c, c.path("/snapshots/"+commit+"?scope="+url.QueryEscape(scope)))
}

// LatestSnapshot leaves out the files if it is the one that the caller knows.
func (c Conn) LatestSnapshot(ctx context.Context, known api.SnapshotID) (*api.Snapshot, error) {
	query := url.Values{"commit": {known.Commit}, "scope": {known.Scope}}
	return get[api.Snapshot](ctx, c, c.path("/snapshots/latest?"+query.Encode()))
}

// CreateBundle freezes the shared items.
func (c Conn) CreateBundle(ctx context.Context, in api.NewBundle) (*api.Bundle, error) {
	return post[api.Bundle](ctx, c, c.path("/bundles"), in)
}

// Import adds items with their ids, stamps and history.
func (c Conn) Import(ctx context.Context, in api.Import) (*api.Imported, error) {
	return post[api.Imported](ctx, c, c.path("/imports"), in)
}

// Recover gives a restored gateway what its backup lacked.
func (c Conn) Recover(ctx context.Context, in api.Recovery) (*api.Recovered, error) {
	return post[api.Recovered](ctx, c, c.path("/recoveries"), in)
}

// Archive lists every item with its history.
func (c Conn) Archive(ctx context.Context) ([]api.Archived, error) {
	return list[api.Archived](ctx, c, c.path("/archive"))
}
