package client

import (
	"context"
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// scope selects the captures that belong with the session's workspace.
func (s *session) scope() local.Scope {
	scope := local.Scope{Gateway: s.place.Gateway, Workspace: s.place.Workspace, Repo: s.place.Repo}
	if s.opts.Workspace != "" && s.conn.Repo == "" { // it is not this repo's workspace
		scope.Repo = ""
	}
	return scope
}

// notes reads the copy and the captures.
func (s *session) notes() local.Items {
	_, binding := s.caller()
	return local.Items{Copy: s.local, Captures: s.captures, Scope: s.scope(), Reader: s.lastReader().Member, RepoKey: binding.Repo}
}

// syncsCaptures reports whether the user has chosen to send captures to the gateway.
func (s *session) syncsCaptures() bool {
	var hooks struct{ Sync bool }
	return s.config.Setting("hooks", &hooks) == nil && hooks.Sync
}

// staysHere reports whether an item is one that no gateway may be sent.
func (s *session) staysHere(it *workspace.Item) bool { return it.IsCapture() && !s.syncsCaptures() }

// isCaptured reports whether only this machine has the item.
func (v *view) isCaptured(id string) bool {
	return v.items.Captures.Has(v.ctx, id) && !v.items.Copied().Has(v.ctx, id)
}

// keep applies to the captures a change that is about them, and reports whether it
// did. A patch that shares one becomes the write that takes it to the gateway.
func (s *session) keep(ctx context.Context, e *outbox.Entry) (results []api.WriteResult, kept bool, err error) {
	switch {
	case len(e.Items) > 0 && !slices.ContainsFunc(e.Items, func(it workspace.Item) bool { return !s.staysHere(&it) }):
		return nil, true, s.addCaptures(ctx, e)
	case e.Item == "" || !s.captures.Has(ctx, e.Item):
		return nil, false, nil
	case e.IsDeletion():
		return nil, true, s.captures.Delete(ctx, e.Item)
	case valueOf(e.Patch.Visibility) == workspace.Shared:
		return nil, false, s.turnIntoWrite(ctx, e)
	}
	it, err := s.captures.Edit(ctx, e.Item, func(a *api.Archived) error {
		next, err := e.Patched(&a.Item)
		if err != nil {
			return err
		}
		for _, event := range api.Events(&a.Item, next) {
			event.Time, event.Member, event.Agent, event.Private = e.Time, e.Member.Name, e.Patch.Agent, true
			a.Item, a.History = *next, append(a.History, event)
		}
		return nil
	})
	return []api.WriteResult{{Item: *it}}, true, err
}

func (s *session) addCaptures(ctx context.Context, e *outbox.Entry) error {
	captures := make([]api.Archived, len(e.Items))
	for i, it := range e.Items {
		created := api.Event{Time: e.Time, Action: "created", Member: e.Member.Name, Agent: it.Agent, Private: true}
		captures[i] = api.Archived{Item: *e.Stamped(it), History: []api.Event{created}}
	}
	_, err := s.captures.Add(ctx, local.Scope{Gateway: e.Gateway, Workspace: e.Workspace}, captures)
	return err
}

// turnIntoWrite leaves the capture where it is until the gateway has taken it. Its
// history, and its edges to other captures, are not sent.
func (s *session) turnIntoWrite(ctx context.Context, e *outbox.Entry) error {
	it, err := e.Patched(e.Base)
	if err != nil {
		return err
	}
	it.Edges = slices.DeleteFunc(it.Edges, func(edge workspace.Edge) bool {
		return edge.Kind != workspace.Supersedes && s.captures.Has(ctx, edge.To)
	})
	replaced, err := detach(it, func(id string) bool { return s.captures.Has(ctx, id) })
	if err != nil {
		return err
	}
	e.Items, e.Item, e.Patch, e.Base = []workspace.Item{*it}, "", nil, nil
	return s.captures.SetReplaced(ctx, it.ID, replaced, nil)
}

// detach readies an item for the gateway, which knows no captures. It takes out the
// edges that supersede one, returning their ids, and refuses any other link to one.
func detach(it *workspace.Item, isCaptured func(id string) bool) (replaced []string, err error) {
	linked := it.Cites()
	it.Edges = slices.DeleteFunc(slices.Clone(it.Edges), func(edge workspace.Edge) bool {
		if edge.Kind == workspace.Supersedes && isCaptured(edge.To) {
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
	return replaced, nil
}
