package store

import (
	"context"
	"encoding/json"
	"math"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
)

const exportVersion = 1

// exporter writes what a transaction reads as JSON lines.
type exporter struct {
	*tx
	encoder *json.Encoder
}

// emit writes a line for each value, unless the transaction has failed.
func emit[T any](e *exporter, kind, workspaceID string, values ...T) {
	for i := 0; e.Err() == nil && i < len(values); i++ {
		e.Fail(e.encoder.Encode(struct {
			Kind      string `json:"kind"`
			Workspace string `json:"workspace,omitempty"`
			Data      T      `json:"data"`
		}{kind, workspaceID, values[i]}))
	}
}

// Export writes one consistent view of an account or a workspace, private items
// included. It leaves out secrets, and the graph, which comes from the repo.
func (s *Store) Export(ctx context.Context, name protocol.Holding, encoder *json.Encoder) error {
	_, err := read(ctx, s, func(t *tx) (_ struct{}, err error) {
		h, err := t.findHolding(name)
		if err != nil {
			return struct{}{}, err
		}
		e := &exporter{tx: t, encoder: encoder}
		emit(e, "export", name.Workspace, map[string]any{"version": exportVersion, "time": t.now, "account": name.Account})
		if name.Account != "" {
			e.account(h, name.Account)
		}
		for _, id := range h.workspaces {
			e.workspace(h.accountID, id)
		}
		return struct{}{}, nil
	})
	return err
}

func (e *exporter) account(h holding, name string) {
	type saving struct {
		Member string `json:"member"`
		api.SessionSaving
	}
	members := scan.All(e.Tx, memberColumns, `SELECT id, name, CAST($2 AS TEXT), joined FROM members WHERE account_id = $1 ORDER BY joined, id`, h.accountID, name)
	savings := scan.All(e.Tx, func(s *saving) scan.Into { return scan.Into{&s.Member, &s.Session, &s.SavedTokens, scan.Time(&s.Last)} },
		`SELECT member_id, session, tokens, last FROM savings WHERE member_id = ANY($1)`, h.members)
	emit(e, "member", "", members...)
	emit(e, "key", "", e.keys(h.accountID)...)
	emit(e, "code", "", e.openCodes(h.accountID)...)
	emit(e, "saving", "", savings...)
	emit(e, "ledger", "", e.ledger(h.accountID, math.MaxInt64, math.MaxInt)...)
	emit(e, "audit", "", e.auditLog(protocol.AuditQuery{Account: name})...)
	e.items(scan.All(e.Tx, placedColumns, `SELECT `+placedFields+abroad+`ORDER BY workspace_id, time, id`, h.members, h.accountID))
}

func (e *exporter) workspace(accountID, id string) {
	emit(e, "workspace", id, e.describeWhole(accountID, id))
	emit(e, "guest", id, e.guests(id)...)
	bundles := scan.All(e.Tx, func(b *api.Bundle) scan.Into { return scan.Into{scan.JSON(&b.BundleInfo), scan.JSON(&b.Contents)} },
		`SELECT info, contents FROM bundles WHERE workspace_id = $1 ORDER BY id`, id)
	emit(e, "bundle", id, bundles...)
	for after := paging.Oldest(); ; {
		page := scan.All(e.Tx, placedColumns, `SELECT `+placedFields+` FROM items WHERE workspace_id = $1 AND NOT deleted
			AND (time, id) > ($2, $3) ORDER BY time, id LIMIT $4`, id, after.Order, after.ID, paging.MaxSize)
		if len(page) == 0 {
			return
		}
		e.items(page)
		after = paging.At(page[len(page)-1].Time, page[len(page)-1].ID)
	}
}

func (e *exporter) items(items []placed) {
	for _, it := range items {
		emit(e, "item", it.workspace, protocol.Archived{Item: it.Item, History: e.history(it.workspace, it.AuthorID, &it.Item)})
	}
}
