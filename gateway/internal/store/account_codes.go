package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
)

const (
	inviteKind = "invite"
	joinKind   = "join"

	defaultCodeTTL = 7 * day
	maxCodeTTL     = 365 * day
	// codeMemory is how long an expired code is kept, to say why it is refused.
	codeMemory = 30 * day

	codeFields = "id, kind, name, workspace_id, expires"
)

func codeColumns(c *api.Code) scan.Into {
	return scan.Into{&c.ID, &c.Kind, &c.Name, &c.Workspace, scan.Time(&c.Expires)}
}

// OperatorInvite makes an invite without a key, and the account if it is new.
func (s *Store) OperatorInvite(ctx context.Context, account string, in api.NewCode) (code api.Code, err error) {
	if account, err = requiredName("the account's name", account); err != nil {
		return code, err
	}
	return write(ctx, s, func(t *tx) (api.Code, error) {
		return t.addCode(operator(t.ensureAccount(account)), in, "")
	})
}

// Readmit makes an invite that gives the member whom it names a new key.
func (s *Store) Readmit(ctx context.Context, account string, in api.NewCode) (api.Code, error) {
	return write(ctx, s, func(t *tx) (code api.Code, err error) {
		accountID, err := t.findAccount(account)
		if err != nil {
			return code, err
		}
		m, err := pick("member", in.Name, t.members(accountID), identifyMember)
		if err != nil {
			return code, err
		}
		in.Name = m.Name
		return t.addCode(operator(accountID), in, m.ID)
	})
}

// CreateCode makes a join code if the request is about a workspace, and else an
// invite to the caller's account.
func (s *Store) CreateCode(ctx context.Context, c *Caller, in api.NewCode) (api.Code, error) {
	return write(ctx, s, func(t *tx) (api.Code, error) {
		if err := t.checkStillMember(c); err != nil {
			return api.Code{}, err
		}
		return t.addCode(c, in, "")
	})
}

func (t *tx) addCode(c *Caller, in api.NewCode, readmitted string) (code api.Code, err error) {
	if in.TTLSeconds < 0 || in.TTLSeconds > int64(maxCodeTTL/time.Second) {
		return code, refusal.Invalid("a code lasts from one second to %d days", maxCodeTTL/day)
	}
	ttl := cmp.Or(time.Duration(in.TTLSeconds)*time.Second, defaultCodeTTL)
	code = api.Code{Kind: inviteKind, Workspace: c.workspace, Expires: t.now.Add(ttl), Secret: protocol.InvitePrefix + rand.Text()}
	if c.workspace != "" {
		code.Kind, code.Secret = joinKind, protocol.JoinPrefix+rand.Text()
	}
	code.ID = protocol.SecretID(code.Secret)
	if code.Name, err = optionalName("the name", in.Name); err != nil {
		return code, err
	}
	t.audit(c, code.Kind+".created", labelled(code.ID, code.Name))
	t.Exec(`DELETE FROM codes WHERE expires < $1`, t.now.Add(-codeMemory).UnixMicro())
	t.Exec(`INSERT INTO codes (`+codeFields+`, hash, account_id, creator_id, member_id, state) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, 'open')`,
		code.ID, code.Kind, code.Name, code.Workspace, code.Expires.UnixMicro(), hash(code.Secret), c.accountID, c.Member.ID, readmitted)
	return code, nil
}

// Codes lists the account's open codes.
func (s *Store) Codes(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[api.Code], error) {
	return readPage(ctx, s, p, func(code *api.Code) paging.Position { return paging.At(code.Expires, code.ID) },
		func(t *tx) []api.Code { return t.openCodes(c.accountID) })
}

func (t *tx) openCodes(accountID string) []api.Code {
	return scan.All(t.Tx, codeColumns, `SELECT `+codeFields+` FROM codes WHERE account_id = $1 AND state = 'open' AND expires > $2`, accountID, t.now.UnixMicro())
}

// RevokeCode revokes an open code, by its id or whom it is for.
func (s *Store) RevokeCode(ctx context.Context, c *Caller, ref string) (api.Code, error) {
	return write(ctx, s, func(t *tx) (api.Code, error) {
		code, err := pick("open code", ref, t.openCodes(c.accountID), func(c api.Code) (string, string) { return c.ID, c.Name })
		if err != nil {
			return code, err
		}
		t.auditIn(c.accountID, code.Workspace, c, code.Kind+".revoked", labelled(code.ID, code.Name))
		t.Exec(`UPDATE codes SET state = 'revoked' WHERE id = $1 AND account_id = $2`, code.ID, c.accountID)
		return code, nil
	})
}
