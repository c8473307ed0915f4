package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Withdrawn counts what [Client.WithdrawCaptures] did.
type Withdrawn struct {
	Items int `json:"items"`
}

// WithdrawCaptures deletes from every workspace on the gateway the member's captured
// notes that they have not shared. This machine keeps them, under new ids.
func (c *Client) WithdrawCaptures(ctx context.Context) (*Withdrawn, error) {
	if c.syncsCaptures() {
		return nil, errors.New("the setting hooks.sync would send them back; take it out of " + c.config.Path() + " first")
	}
	workspaces, err := c.Workspaces(ctx)
	var done Withdrawn
	for i := 0; err == nil && i < len(workspaces); i++ {
		err = c.withdrawFrom(ctx, workspaces[i].ID, &done)
	}
	return &done, err
}

func (s *session) withdrawFrom(ctx context.Context, workspaceID string, done *Withdrawn) error {
	conn, route := s.conn, "/v1/workspaces/"+url.PathEscape(workspaceID)
	conn.Repo = "" // it need not be this repo's workspace
	all, err := remote.List[api.Archived](ctx, conn, route+"/archive")
	if err != nil {
		return err
	}
	var ids []string
	var captures, others []api.Archived
	for _, a := range all {
		if a.Item.Clean(); a.Item.IsCapture() {
			ids, captures = append(ids, a.Item.ID), append(captures, a)
		} else {
			others = append(others, a)
		}
	}
	// The gateway never takes a deleted id again, and these may yet be shared.
	renamed := renumber(captures, "withdrawn")
	if _, err := s.captures.Add(ctx, local.Scope{Gateway: s.place.Gateway, Workspace: workspaceID}, captures); err != nil {
		return err
	}
	if err := s.keepSupersessions(ctx, others, renamed); err != nil {
		return err
	}
	for _, id := range ids {
		if err := conn.Do(ctx, http.MethodDelete, route+"/items/"+id, nil, nil); err != nil && !remote.Is(err, api.Deleted) {
			return err
		}
		done.Items++
	}
	return nil
}

// keepSupersessions records which of the captures, given by their former ids, the
// gateway's notes replace.
func (s *session) keepSupersessions(ctx context.Context, notes []api.Archived, captures map[string]string) error {
	for _, a := range notes {
		var replaced []string
		for _, edge := range a.Item.Edges {
			if id := captures[edge.To]; id != "" && edge.Kind == workspace.Supersedes {
				replaced = append(replaced, id)
			}
		}
		if err := s.captures.SetReplaced(ctx, a.Item.ID, replaced, nil); err != nil {
			return err
		}
	}
	return nil
}

// renumber gives items new ids, the same for the same salt, and keeps their links.
func renumber(items []api.Archived, salt string) (renamed map[string]string) {
	renamed = map[string]string{}
	for _, a := range items {
		renamed[a.Item.ID] = derivedID(salt, a.Item.ID)
	}
	for i := range items {
		it := &items[i].Item
		it.ID = renamed[it.ID]
		for j, edge := range it.Edges {
			if id, ok := renamed[edge.To]; ok {
				it.Edges[j].To = id
			}
		}
		for j, spelling := range it.Evidence {
			if id, ok := renamed[strings.TrimPrefix(spelling, "item:")]; ok {
				it.Evidence[j] = "item:" + id
			}
		}
	}
	return renamed
}

// importCaptures is the part of an import that stays on this machine. It adds what it
// did to the gateway's answer.
func (s *session) importCaptures(v *view, captures, others []api.Archived, answer *api.Imported) error {
	ids := map[string]string{}
	for i := range captures {
		it := &captures[i].Item
		if ids[it.ID] = it.ID; it.Repo == "" {
			it.Repo = v.binding.Repo
		}
		it.Clean()
	}
	if slices.ContainsFunc(captures, func(a api.Archived) bool { return s.captures.Has(v.ctx, a.Item.ID) && !v.items.Has(v.ctx, a.Item.ID) }) {
		ids = renumber(captures, s.place.Workspace) // another repo on this machine has them
	}
	var fresh []api.Archived
	for _, a := range captures {
		stored, err := v.items.Find(a.Item.ID)
		switch {
		case err != nil && v.items.CapturedTwin(v.ctx, &a.Item) == nil:
			fresh = append(fresh, a)
		case err != nil || !v.isCaptured(stored.ID) || len(api.Events(stored, &a.Item)) == 0:
			answer.Skipped++
		default:
			if err := s.updateCapture(v.ctx, a, answer); err != nil {
				return err
			}
		}
	}
	added, err := s.captures.Add(v.ctx, s.scope(), fresh)
	answer.Added, answer.Skipped = append(answer.Added, added...), answer.Skipped+len(fresh)-len(added)
	if err != nil {
		return err
	}
	return s.keepSupersessions(v.ctx, others, ids)
}

func (s *session) updateCapture(ctx context.Context, arrival api.Archived, answer *api.Imported) error {
	_, err := s.captures.Edit(ctx, arrival.Item.ID, func(stored *api.Archived) error {
		if reason := arrival.Behind(stored); reason != "" {
			answer.Skipped, answer.Kept = answer.Skipped+1, append(answer.Kept, api.Kept{ID: stored.Item.ID, Reason: reason})
		} else {
			*stored, answer.Updated = arrival, append(answer.Updated, stored.Item.ID)
		}
		return nil
	})
	return err
}

// uploadCaptures moves the workspace's captures to the gateway, where they stay private.
func (s *session) uploadCaptures(v *view) error {
	captures, err := v.items.Archive(v.ctx)
	if err != nil || len(captures) == 0 {
		return err
	}
	if err := s.conn.Post(v.ctx, s.path("/imports"), importOf(captures, ""), nil); err != nil {
		return err
	}
	ids := make([]string, len(captures))
	for i := range captures {
		ids[i] = captures[i].Item.ID
	}
	if err := s.pull(v.ctx); err != nil {
		return err
	}
	return s.captures.Release(v.ctx, ids...)
}
