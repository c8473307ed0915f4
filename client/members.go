package client

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Member is someone in the caller's account, or a guest of one of its workspaces.
type Member struct {
	api.Member
	Role api.Role `json:"role"`
	// Workspace and WorkspaceName say where a guest is admitted.
	Workspace     string `json:"workspace,omitempty"`
	WorkspaceName string `json:"workspace_name,omitempty"`
}

// Members lists the account's members, then each of its workspaces' guests.
func (c *Client) Members(ctx context.Context) ([]Member, error) {
	members, err := remote.Members.Call(ctx, c.conn)
	if err != nil {
		return nil, err
	}
	var all []Member
	for _, m := range members {
		all = append(all, Member{Member: m, Role: api.RoleMember})
	}
	workspaces, err := c.Workspaces(ctx)
	if err != nil {
		return nil, err
	}
	for _, w := range workspaces {
		if w.Role != api.RoleMember {
			continue
		}
		guests, err := remote.Guests.Call(ctx, c.conn.In(w.ID))
		if err != nil {
			return nil, err
		}
		for _, guest := range guests {
			all = append(all, Member{guest, api.RoleGuest, w.ID, w.Name})
		}
	}
	return all, nil
}

// RemoveMember removes a member or a guest, by id or name, and returns the entries
// of [Client.Members] that are gone. A guest loses all of the account's workspaces,
// or only the one in [Options.Workspace]. Their items stay, under their name.
func (c *Client) RemoveMember(ctx context.Context, ref string) ([]Member, error) {
	all, err := c.Members(ctx)
	if err != nil {
		return nil, err
	}
	if only := c.link.Workspace; only != "" {
		all = slices.DeleteFunc(all, func(m Member) bool { return m.Workspace != only })
	}
	entries, err := pickMember(all, strings.TrimSpace(ref))
	if err != nil {
		return nil, err
	}
	for _, m := range entries {
		remove, conn := remote.RemoveMember, c.conn
		if m.Role == api.RoleGuest {
			remove, conn = remote.RemoveGuest, c.conn.In(m.Workspace)
		}
		if _, err := remove.Call(ctx, conn, m.ID); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// pickMember returns one person's entries. A whole id wins over a name that looks like one.
func pickMember(all []Member, ref string) ([]Member, error) {
	isID := slices.ContainsFunc(all, func(m Member) bool { return m.ID == ref })
	var entries []Member
	var people []string
	for _, m := range all {
		if m.ID == ref || !isID && (strings.EqualFold(m.Name, ref) || workspace.IsIDPrefix(ref) && strings.HasPrefix(m.ID, ref)) {
			entries, people = append(entries, m), append(people, fmt.Sprintf("%s (%s)", m.ID, m.Role))
		}
	}
	slices.Sort(people)
	switch people = slices.Compact(people); len(people) {
	case 0:
		return nil, &api.Error{Code: api.NotFound, Message: fmt.Sprintf("%q is no member or guest of your account", ref), Hint: "see `memo member list`"}
	case 1:
		return entries, nil
	}
	return nil, &api.Error{Code: api.Ambiguous, Message: fmt.Sprintf("%q fits %d people", ref, len(people)), Hint: "give one of their ids: " + strings.Join(people, ", ")}
}
