package store

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
)

const auditFields = "time, account, workspace, actor, actor_id, key_id, action, subject, request"

func auditColumns(e *protocol.AuditEntry) scan.Into {
	return scan.Into{scan.Time(&e.Time), &e.Account, &e.Workspace, &e.Actor, &e.ActorID, &e.Key, &e.Action, &e.Subject, &e.Request}
}

type requestKey struct{}

// WithRequest names the request that the audit log credits with any change.
func WithRequest(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

// operator is the caller who has the database instead of a key.
func operator(accountID string) *Caller { return &Caller{accountID: accountID} }

// audit records a change in the transaction that makes it.
func (t *tx) audit(c *Caller, action, subject string) {
	t.auditIn(cmp.Or(c.ownerID, c.accountID), c.workspace, c, action, subject)
}

// auditIn is audit for a change to another workspace than the request's.
func (t *tx) auditIn(accountID, workspaceID string, c *Caller, action, subject string) {
	t.Exec(`INSERT INTO audit (`+auditFields+`)
		VALUES ($1, COALESCE((SELECT name FROM accounts WHERE id = $2), ''), $3, $4, $5, $6, $7, $8, $9)`,
		t.now.UnixMicro(), accountID, workspaceID, c.Member.Name, c.Member.ID, c.Key.ID, action, subject, t.request)
}

func labelled(id, name string) string {
	if name == "" {
		return id
	}
	return id + " (" + name + ")"
}

// Audit returns the latest entries of the audit log, oldest first.
func (s *Store) Audit(ctx context.Context, q protocol.AuditQuery) ([]protocol.AuditEntry, error) {
	return read(ctx, s, func(t *tx) ([]protocol.AuditEntry, error) { return t.auditLog(q), nil })
}

func (t *tx) auditLog(q protocol.AuditQuery) []protocol.AuditEntry {
	entries := scan.All(t.Tx, auditColumns, `SELECT `+auditFields+` FROM audit
		WHERE ($1 = '' OR account = $1) AND time >= $2 ORDER BY id DESC LIMIT $3`, q.Account, q.Since.UnixMicro(), cmp.Or(q.Limit, math.MaxInt))
	slices.Reverse(entries)
	return entries
}

// AccountAudit lists the audit log of the caller's account, latest first. It does
// not tell of another member's private items.
func (s *Store) AccountAudit(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[protocol.AuditEntry], error) {
	return read(ctx, s, func(t *tx) (protocol.Page[protocol.AuditEntry], error) {
		return latestFirst(t, c, p, func(n *numbered[protocol.AuditEntry]) scan.Into {
			return append(auditColumns(&n.row), &n.Order)
		}, `SELECT `+auditFields+`, id FROM audit WHERE account = $6 AND id < $3
			AND NOT EXISTS (SELECT 1 FROM items i WHERE i.workspace_id = audit.workspace AND i.id = audit.subject AND NOT i.was_shared AND i.author_id <> $2)
			ORDER BY id DESC LIMIT $5`, c.Account), nil
	})
}
