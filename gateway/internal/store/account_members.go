package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
)

func memberColumns(m *api.Member) scan.Into {
	return scan.Into{&m.ID, &m.Name, &m.Account, scan.Time(&m.Joined)}
}

func memberPlace(m *api.Member) paging.Position { return paging.At(m.Joined, m.ID) }
func identifyMember(m api.Member) (_, _ string) { return m.ID, m.Name }

func (t *tx) ensureAccount(name string) (id string) {
	t.Exec(`INSERT INTO accounts (id, name) VALUES ($1, $2) ON CONFLICT (name) DO NOTHING`, newID(), name)
	t.Get(scan.Into{&id}, `SELECT id FROM accounts WHERE name = $1`, name)
	return id
}

// addMember numbers a name that is taken, so that a namesake is neither turned
// away nor mistaken for the other.
func (t *tx) addMember(accountID, name string) (m api.Member, err error) {
	if name, err = requiredName("the member's name", name); err != nil {
		return m, err
	}
	others := t.members(accountID)
	m = api.Member{ID: newID(), Name: name, Joined: t.now}
	taken := func(other api.Member) bool { return strings.EqualFold(other.Name, m.Name) }
	for n := 2; slices.ContainsFunc(others, taken); n++ {
		m.Name = fmt.Sprintf("%s-%d", name, n)
	}
	t.Exec(`INSERT INTO members (id, account_id, name, joined) VALUES ($1, $2, $3, $4)`, m.ID, accountID, m.Name, t.now.UnixMicro())
	return m, nil
}

func (t *tx) members(accountID string) []api.Member {
	return scan.All(t.Tx, memberColumns, `SELECT m.id, m.name, a.name, m.joined FROM members m JOIN accounts a ON a.id = m.account_id
		WHERE a.id = $1 AND NOT m.removed ORDER BY m.joined, m.id`, accountID)
}

// checkStillMember stops a request that was under way when its caller was
// removed from making a new way in.
func (t *tx) checkStillMember(c *Caller) error {
	if t.exists(`FROM members WHERE id = $1 AND removed`, c.Member.ID) {
		return refusal.New(api.Unauthorized, "you were removed from the account", "ask one of its members for an invite")
	}
	return nil
}

// Members lists the account's members.
func (s *Store) Members(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[api.Member], error) {
	return readPage(ctx, s, p, memberPlace, func(t *tx) []api.Member { return t.members(c.accountID) })
}

// RemoveMember removes a member, by id or name, with their keys and open codes.
func (s *Store) RemoveMember(ctx context.Context, c *Caller, ref string) (api.Member, error) {
	return write(ctx, s, func(t *tx) (api.Member, error) {
		members := t.members(c.accountID)
		m, err := pick("member", ref, members, identifyMember)
		if err != nil {
			return m, err
		}
		if len(members) == 1 {
			return m, refusal.New(api.Conflict, "the account's last member cannot be removed", "invite another first")
		}
		t.audit(c, "member.removed", labelled(m.ID, m.Name))
		t.ExecAll([]string{
			`UPDATE members SET removed = TRUE WHERE id = $1`,
			`DELETE FROM keys WHERE member_id = $1`,
			`DELETE FROM guests WHERE member_id = $1`,
			`UPDATE codes SET state = 'revoked' WHERE (creator_id = $1 OR member_id = $1) AND state = 'open'`,
		}, m.ID)
		return m, nil
	})
}

func (t *tx) guests(workspaceID string) []api.Member {
	return scan.All(t.Tx, memberColumns, `SELECT m.id, m.name, a.name, g.joined FROM guests g
		JOIN members m ON m.id = g.member_id JOIN accounts a ON a.id = m.account_id WHERE g.workspace_id = $1`, workspaceID)
}

// Guests lists the workspace's guests.
func (s *Store) Guests(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[api.Member], error) {
	return readPage(ctx, s, p, memberPlace, func(t *tx) []api.Member { return t.guests(c.workspace) })
}

// RemoveGuest closes the workspace to a guest, by id or name.
func (s *Store) RemoveGuest(ctx context.Context, c *Caller, ref string) (api.Member, error) {
	return write(ctx, s, func(t *tx) (api.Member, error) {
		m, err := pick("guest", ref, t.guests(c.workspace), identifyMember)
		if err != nil {
			return m, err
		}
		t.audit(c, "guest.removed", labelled(m.ID, m.Name))
		t.Exec(`DELETE FROM guests WHERE member_id = $1 AND workspace_id = $2`, m.ID, c.workspace)
		return m, nil
	})
}

func (t *tx) findAccount(name string) (id string, err error) {
	if !t.Get(scan.Into{&id}, `SELECT id FROM accounts WHERE name = $1`, name) {
		return "", refusal.New(api.NotFound, fmt.Sprintf("there is no account named %q", name), "`memo gateway workspaces` lists them")
	}
	return id, nil
}
