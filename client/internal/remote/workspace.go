package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// The routes of a workspace. W stands for the path of the Conn's.
const (
	Describe     Get[api.Workspace]                          = "W"
	JoinCode     Post[api.NewCode, api.Code]                 = "W/join-codes"
	Guests       List[api.Member]                            = "W/guests"
	RemoveGuest  Delete[api.Member]                          = "W/guests"
	Search       Post[protocol.Search, protocol.Hits]        = "W/search"
	Candidates   Post[protocol.Gather, protocol.Candidates]  = "W/candidates" // for a lens
	Report       Post[protocol.Report, protocol.ReportHead]  = "W/reports"    // answers with the report in force
	LatestReport Get[protocol.ReportHead]                    = "W/reports/latest"
	MissingFacts Post[protocol.FactKeys, protocol.FactKeys]  = "W/facts/missing"
	FetchFacts   Post[protocol.FactKeys, protocol.FactBatch] = "W/facts/fetch"
	AddSnapshot  Post[protocol.Snapshot, api.SnapshotInfo]   = "W/snapshots"
	CreateBundle Post[api.NewBundle, api.Bundle]             = "W/bundles"
	Archive      List[protocol.Archived]                     = "W/archive" // every item, with its history
	Import       Post[protocol.Import, protocol.Imported]    = "W/imports"
	MoveOut      Post[protocol.MoveOut, protocol.MovedOut]   = "W/moves"
	Recover      Post[protocol.Recovery, protocol.Recovered] = "W/recoveries" // gives a restored gateway what its backup lacked
)

// In returns a Conn to another workspace. It names no repo, since the caller's is not
// bound there.
func (c Conn) In(workspaceID string) Conn {
	c.Workspace, c.Repo = workspaceID, ""
	return c
}

// AddItems writes items, and returns a result for each.
func (c Conn) AddItems(ctx context.Context, in protocol.NewItems) ([]protocol.WriteResult, error) {
	answer, err := call[protocol.Written](ctx, c, http.MethodPost, "W/items", in)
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
	return get[workspace.Item](ctx, c, "W/items/"+id)
}

// PatchItem changes an item.
func (c Conn) PatchItem(ctx context.Context, id string, in api.ItemPatch) (*workspace.Item, error) {
	return call[workspace.Item](ctx, c, http.MethodPatch, "W/items/"+id, in)
}

// DeleteItem deletes an item. An operation's id, if given, makes a retry succeed.
func (c Conn) DeleteItem(ctx context.Context, id, operation string) error {
	return c.do(ctx, http.MethodDelete, "W/items/"+id+"?operation="+operation, nil, nil)
}

// History lists what has happened to an item.
func (c Conn) History(ctx context.Context, id string) ([]api.Event, error) {
	return List[api.Event]("W/items/"+id+"/history").Call(ctx, c)
}

// Changes returns a page of the feed.
func (c Conn) Changes(ctx context.Context, epoch string, after int64) (*protocol.Changes, error) {
	page, err := get[protocol.Changes](ctx, c, fmt.Sprintf("W/changes?after=%d&epoch=%s", after, url.QueryEscape(epoch)))
	if err == nil && page.Epoch == "" {
		return nil, c.notAGateway()
	}
	return page, err
}

// RecordServing counts the items that a lens served.
func (c Conn) RecordServing(ctx context.Context, in protocol.Serving) error {
	return c.do(ctx, http.MethodPost, "W/servings", in, nil)
}

// AddFacts uploads files' facts.
func (c Conn) AddFacts(ctx context.Context, in protocol.FactBatch) error {
	return c.do(ctx, http.MethodPost, "W/facts", in, nil)
}

// Snapshot describes a commit's snapshot.
func (c Conn) Snapshot(ctx context.Context, commit, scope string) (*api.SnapshotInfo, error) {
	return get[api.SnapshotInfo](ctx, c, "W/snapshots/"+commit+"?scope="+url.QueryEscape(scope))
}

// LatestSnapshot leaves out the files if it is the one that the caller knows.
func (c Conn) LatestSnapshot(ctx context.Context, known api.SnapshotID) (*protocol.Snapshot, error) {
	query := url.Values{"commit": {known.Commit}, "scope": {known.Scope}}
	return get[protocol.Snapshot](ctx, c, "W/snapshots/latest?"+query.Encode())
}
