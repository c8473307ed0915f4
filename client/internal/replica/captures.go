package replica

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// captureSource keeps on this machine what hooks captured, until it is shared.
type captureSource struct{ *Notes }

func (s captureSource) takes(it *workspace.Item) bool { return s.replica.StaysLocal(it) }
func (s captureSource) has(id string) bool            { return s.IsCaptured(id) }

func (s captureSource) apply(e *outbox.Entry) (results []protocol.WriteResult, queued bool, err error) {
	if s.replica.Temporary {
		return nil, false, errTemporary
	}
	if len(e.Items) > 0 {
		if results, err = s.predict(e); err != nil {
			return nil, false, err
		}
		return results, false, s.replica.addCaptures(s.ctx, e)
	}
	if results, kept, err := s.replica.applyToCaptures(s.ctx, e); kept || err != nil {
		return results, false, err
	}
	return gatewaySource(s).apply(e)
}

// scope selects the captures of the workspace and, if it is this repo's, of the repo.
func (r *Replica) scope() local.Scope {
	scope := local.Scope{Gateway: r.Place.Gateway, Workspace: r.Place.Workspace}
	if r.Conn.Repo != "" {
		scope.Repo = r.Place.Repo
	}
	return scope
}

// syncsCaptures reports whether the user has chosen to send captures to the gateway.
func (r *Replica) syncsCaptures() bool {
	var hooks struct{ Sync bool }
	return r.Settings.Setting("hooks", &hooks) == nil && hooks.Sync
}

// StaysLocal reports whether a note is one that no gateway may be sent.
// The setting hooks.sync does not cover adopted notes.
func (r *Replica) StaysLocal(it *workspace.Item) bool {
	return it.IsCapture() && (it.Source != nil || !r.syncsCaptures())
}

// IsCaptured reports whether only this machine has the note.
func (n *Notes) IsCaptured(id string) bool {
	return n.replica.captures.Has(n.ctx, id) && !n.Copied().Has(n.ctx, id) && !n.replica.files.Has(n.ctx, id)
}

// applyToCaptures makes a change that is about captures, and reports whether it did. A
// patch that shares one is instead turned into the write that takes it to the gateway.
func (r *Replica) applyToCaptures(ctx context.Context, e *outbox.Entry) (results []protocol.WriteResult, kept bool, err error) {
	switch {
	case len(e.Items) > 0 && !slices.ContainsFunc(e.Items, func(it workspace.Item) bool { return !r.StaysLocal(&it) }):
		return nil, true, r.addCaptures(ctx, e)
	case e.Item == "" || !r.captures.Has(ctx, e.Item):
		return nil, false, nil
	case e.IsDeletion():
		return nil, true, r.captures.Delete(ctx, e.Item)
	case e.Patch.Visibility != nil && *e.Patch.Visibility == workspace.Shared:
		return nil, false, r.turnIntoWrite(ctx, e)
	}
	it, err := r.captures.Edit(ctx, e.Item, func(a *protocol.Archived) error {
		next, err := e.Patched(&a.Item)
		if err != nil {
			return err
		}
		for _, event := range protocol.Events(&a.Item, next) {
			event.Time, event.Member, event.Agent, event.Private = e.Time, e.Member.Name, e.Patch.Agent, true
			a.Item, a.History = *next, append(a.History, event)
		}
		return nil
	})
	return []protocol.WriteResult{{Item: *it}}, true, err
}

func (r *Replica) addCaptures(ctx context.Context, e *outbox.Entry) error {
	captures := make([]protocol.Archived, len(e.Items))
	for i, it := range e.Items {
		created := api.Event{Time: e.Time, Action: "created", Member: e.Member.Name, Agent: it.Agent, Private: true}
		captures[i] = protocol.Archived{Item: *e.Stamped(it), History: []api.Event{created}}
	}
	_, err := r.captures.Add(ctx, local.Scope{Gateway: e.Gateway, Workspace: e.Workspace}, captures)
	return err
}

// turnIntoWrite leaves the capture where it is until the gateway has taken it. Its
// history, and its edges to other captures, are not sent.
func (r *Replica) turnIntoWrite(ctx context.Context, e *outbox.Entry) error {
	it, err := e.Patched(e.Base)
	if err != nil {
		return err
	}
	isCaptured := func(id string) bool { return r.captures.Has(ctx, id) }
	it.Edges = slices.DeleteFunc(it.Edges, func(edge workspace.Edge) bool { return edge.Kind != workspace.Supersedes && isCaptured(edge.To) })
	replaced, err := detach(it, isCaptured, r.isOnlyInRepo(ctx))
	if err != nil {
		return err
	}
	e.Items, e.Item, e.Patch, e.Base = []workspace.Item{*it}, "", nil, nil
	return r.captures.SetReplaced(ctx, it.ID, replaced, nil)
}

// Detach readies a note for a place that knows no captures and, unless it is the repo, no
// files. It takes out the edges that supersede one, and refuses any other link to one. Once
// the note is stored, pass the ids that it returns to [Notes.SetReplaced].
func (n *Notes) Detach(it *workspace.Item) (replaced []string, err error) {
	if it.File != "" || (fileSource{n}).takes(it) && (!n.Copied().Has(n.ctx, it.ID) || n.isHiddenOnGateway(it.ID)) {
		return detach(it, n.IsCaptured, func(string) bool { return false })
	}
	replaced, err = detach(it, n.IsCaptured, n.IsInRepo)
	if i := slices.IndexFunc(replaced, n.IsInRepo); i >= 0 && it.Visibility == workspace.Shared && it.Gate != workspace.GateRejected {
		n.replica.NoticeOnce(fmt.Sprintf("%s is in the repo and this note is not, so it is replaced on this machine only; `memo delete %[1]s` and a commit retire it for everyone",
			workspace.ShortID(replaced[i])))
	}
	return replaced, err
}

func (n *Notes) isHiddenOnGateway(id string) bool {
	it, err := find(n.ctx, n.Copied(), id)
	return err == nil && !n.replica.GoesInRepo(it)
}

// SetReplaced records that a note supersedes the captures in add, and not those in drop.
func (n *Notes) SetReplaced(id string, add, drop []string) error {
	n.supersessions = nil
	return n.replica.captures.SetReplaced(n.ctx, id, add, drop)
}

func detach(it *workspace.Item, isCaptured, isInRepo func(id string) bool) (replaced []string, err error) {
	linked := it.Cites()
	it.Edges = slices.DeleteFunc(slices.Clone(it.Edges), func(edge workspace.Edge) bool {
		if edge.Kind == workspace.Supersedes && (isCaptured(edge.To) || isInRepo(edge.To)) {
			replaced = append(replaced, edge.To)
			return true
		}
		linked = append(linked, edge.To)
		return false
	})
	if i := slices.IndexFunc(linked, isCaptured); i >= 0 {
		id := workspace.ShortID(linked[i])
		return nil, &api.Error{
			Code:    api.Invalid,
			Message: id + " was captured and is only on this machine, so a note on the gateway cannot point at it",
			Hint:    fmt.Sprintf("leave that link out, or share it first with `memo update %s --share`", id),
		}
	}
	if i := slices.IndexFunc(linked, isInRepo); i >= 0 {
		return nil, &api.Error{
			Code:    api.Invalid,
			Message: workspace.ShortID(linked[i]) + " is a file of the repo, so a note on the gateway cannot point at it",
			Hint:    "leave that link out",
		}
	}
	return replaced, nil
}

// RenameRepo keeps what hooks captured under a repo's former key with the repo.
func RenameRepo(ctx context.Context, folder home.Folder, from, to string) error {
	if from == "" || from == to {
		return nil
	}
	captures := local.Captures{Path: folder.CapturesDB()}
	return errors.Join(captures.Rename(ctx, from, to), captures.Close())
}
