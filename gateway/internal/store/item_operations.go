package store

import (
	"context"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// operationMemory is how long, at least, an operation's answer is kept.
const operationMemory = 30 * day

// operation is a change to items that may be delivered more than once.
type operation struct {
	id      string // empty if the caller gave none
	subject string // what it does to which items
}

func newOperation(id, verb string, refs ...string) operation {
	return operation{id: id, subject: hash(verb + " " + strings.Join(refs, " "))[:16]}
}

// once does an operation as writeBound would, under the given locks. If it was done
// before, once returns the first results, even if the repo has since left the workspace.
func once(ctx context.Context, s *Store, c *Caller, locks []database.Lock, op operation, do func(*tx) ([]protocol.WriteResult, error)) ([]protocol.WriteResult, error) {
	if err := refusal.CheckToken("an operation id", op.id); err != nil && op.id != "" {
		return nil, err
	}
	return writeUnder(ctx, s, locks, func(t *tx) ([]protocol.WriteResult, error) {
		if results, err := t.storedResults(c, op); err != nil || len(results) > 0 {
			return results, err
		}
		if err := t.checkBound(c); err != nil {
			return nil, err
		}
		results, err := do(t)
		if err == nil && op.id != "" {
			t.remember(c, op, results)
		}
		return results, err
	})
}

func (t *tx) storedResults(c *Caller, op operation) ([]protocol.WriteResult, error) {
	if op.id == "" {
		return nil, nil
	}
	var subject string
	results := scan.All(t.Tx, func(r *protocol.WriteResult) scan.Into {
		return scan.Into{&subject, &r.Item.ID, &r.Duplicate, &r.Deleted, scan.JSON(&r.Item)}
	}, `SELECT subject, item_id, duplicate, body = '', body FROM operations
		WHERE workspace_id = $1 AND member_id = $2 AND id = $3 ORDER BY place`, c.workspace, c.Member.ID, op.id)
	if len(results) > 0 && subject != op.subject {
		return nil, refusal.New(api.Invalid, "the operation id was already used for another change", "give each change a new random one")
	}
	for i := range results {
		if results[i].Deleted {
			results[i] = deletedResult(results[i].Item.ID)
		}
	}
	return results, nil
}

func (t *tx) remember(c *Caller, op operation, results []protocol.WriteResult) {
	for i, r := range results {
		body := ""
		if !r.Deleted {
			body = scan.Encode(t.Tx, r.Item)
		}
		t.Exec(`INSERT INTO operations (workspace_id, member_id, id, place, subject, time, item_id, duplicate, body)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`, c.workspace, c.Member.ID, op.id, i, op.subject, t.now.UnixMicro(), r.Item.ID, r.Duplicate, body)
	}
}

func (t *tx) forgetOperations(workspaceID string) {
	t.Exec(`DELETE FROM operations WHERE workspace_id = $1 AND time < $2`, workspaceID, t.now.Add(-operationMemory).UnixMicro())
}

func deletedResult(id string) protocol.WriteResult {
	gone := workspace.Item{ID: id}
	gone.Clean()
	return protocol.WriteResult{Item: gone, Deleted: true}
}
