package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

var (
	errNoWorkspace = errors.New("this needs a workspace; run it in a clone where `memo init` has run")
	errAlone       = errors.New(`your notes are on this machine's embedded gateway, which no one else can reach.
To share them, serve a gateway on a machine that your team can reach:
  memo gateway serve
  memo gateway invite --account TEAM
Then join it from your clone, and invite the others:
  memo init --gateway URL --invite CODE --bring-items
  memo invite`)
)

// Gateway returns the URL of the Client's gateway, or [LocalGateway].
func (c *Client) Gateway() string { return c.place.Gateway }

// Me says whose key the Client uses.
func (c *Client) Me(ctx context.Context) (*api.Me, error) {
	return call[api.Me](ctx, c.conn, http.MethodGet, "/v1/me", nil)
}

// needWorkspace also tells the user if their repo has moved on from it.
func (s *session) needWorkspace(ctx context.Context) error {
	switch {
	case s.place.Workspace == "":
		return errNoWorkspace
	case s.conn.Repo == "":
		return nil
	}
	return s.refresh(ctx)
}

func call[T any](ctx context.Context, conn remote.Conn, method, route string, in any) (*T, error) {
	var out T
	if err := conn.Do(ctx, method, route, in, &out); err != nil {
		return nil, err
	}
	return &out, nil
}

// remove deletes what a collection has under a name that the user gave.
func remove[T any](ctx context.Context, conn remote.Conn, collection, name string) (*T, error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, &api.Error{Code: api.Invalid, Message: "the name is empty", Hint: "list them to find it"}
	}
	return call[T](ctx, conn, http.MethodDelete, collection+"/"+url.PathEscape(name), nil)
}

// Invite makes a single-use code that admits a teammate to the caller's account.
func (c *Client) Invite(ctx context.Context, request api.NewCode) (*api.Code, error) {
	if c.embedded != nil {
		return nil, errAlone
	}
	if _, binding := c.caller(); binding.Role == api.RoleGuest {
		return nil, &api.Error{
			Code: api.Forbidden, Message: "a guest cannot admit anyone to this workspace",
			Hint: "ask one of its members; to add a teammate to your own account, run `memo invite` outside this clone",
		}
	}
	return call[api.Code](ctx, c.conn, http.MethodPost, "/v1/invites", request)
}

// JoinCode makes a single-use code that admits a guest from another account to
// this workspace.
func (c *Client) JoinCode(ctx context.Context, request api.NewCode) (*api.Code, error) {
	if c.embedded != nil {
		return nil, errAlone
	}
	if err := c.needWorkspace(ctx); err != nil {
		return nil, err
	}
	if _, binding := c.caller(); c.conn.Repo != "" && binding.Role == "" {
		return nil, &api.Error{Code: api.Rebound, Message: "the code would admit to a workspace that this repo has left", Hint: "run `memo init`"}
	}
	return call[api.Code](ctx, c.conn, http.MethodPost, c.path("/join-codes"), request)
}

// Codes lists the account's invites and join codes that can still be used.
func (c *Client) Codes(ctx context.Context) ([]api.Code, error) {
	return remote.List[api.Code](ctx, c.conn, "/v1/codes")
}

// RevokeCode revokes an invite or a join code, by its id, whom it is for, or the
// code itself.
func (c *Client) RevokeCode(ctx context.Context, ref string) (*api.Code, error) {
	return remove[api.Code](ctx, c.conn, "/v1/codes", withoutSecret(ref))
}

// CreateKey makes another key for the caller. Its secret is given this once.
func (c *Client) CreateKey(ctx context.Context, request api.NewKey) (*api.Key, error) {
	return call[api.Key](ctx, c.conn, http.MethodPost, "/v1/keys", request)
}

// Keys lists the account's keys, without their secrets.
func (c *Client) Keys(ctx context.Context) ([]api.Key, error) {
	return remote.List[api.Key](ctx, c.conn, "/v1/keys")
}

// RevokeKey revokes one of the account's keys, by its id, its name or the key
// itself.
func (c *Client) RevokeKey(ctx context.Context, ref string) (*api.Key, error) {
	return remove[api.Key](ctx, c.conn, "/v1/keys", withoutSecret(ref))
}

// withoutSecret keeps a pasted key or code out of URLs, and so out of proxies' logs.
func withoutSecret(ref string) string {
	ref = strings.TrimSpace(ref)
	for _, prefix := range []string{api.KeyPrefix, api.InvitePrefix, api.JoinPrefix} {
		if strings.HasPrefix(ref, prefix) {
			return api.SecretID(ref)
		}
	}
	return ref
}

// Workspaces lists all that the caller may read, those that no repo uses any more
// included.
func (c *Client) Workspaces(ctx context.Context) ([]api.Workspace, error) {
	return remote.List[api.Workspace](ctx, c.conn, "/v1/workspaces")
}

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
	members, err := remote.List[api.Member](ctx, c.conn, "/v1/members")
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
		guests, err := remote.List[api.Member](ctx, c.conn, guestsRoute(w.ID))
		if err != nil {
			return nil, err
		}
		for _, guest := range guests {
			all = append(all, Member{guest, api.RoleGuest, w.ID, w.Name})
		}
	}
	return all, nil
}

func guestsRoute(workspaceID string) string { return "/v1/workspaces/" + workspaceID + "/guests" }

// RemoveMember removes a member or a guest, by id or name, and returns the entries
// of [Client.Members] that are gone. A guest loses all of the account's workspaces,
// or only the one in [Options.Workspace]. Their items stay, under their name.
func (c *Client) RemoveMember(ctx context.Context, ref string) ([]Member, error) {
	all, err := c.Members(ctx)
	if err != nil {
		return nil, err
	}
	if only := c.opts.Workspace; only != "" {
		all = slices.DeleteFunc(all, func(m Member) bool { return m.Workspace != only })
	}
	entries, err := pickMember(all, strings.TrimSpace(ref))
	if err != nil {
		return nil, err
	}
	for _, m := range entries {
		collection := "/v1/members"
		if m.Role == api.RoleGuest {
			collection = guestsRoute(m.Workspace)
		}
		if _, err := remove[api.Member](ctx, c.conn, collection, m.ID); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// pickMember returns one person's entries. A whole id beats a name that copies it.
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
