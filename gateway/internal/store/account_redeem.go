package store

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
)

// One source may try maxGuesses unknown codes in a guessWindow.
const (
	guessWindow = time.Minute
	maxGuesses  = 10
)

// Redeem spends an invite on a key, for a new member unless it re-admits one.
// Source is the caller's network address.
func (s *Store) Redeem(ctx context.Context, source string, in protocol.Redeem) (api.Me, error) {
	return spend(ctx, s, source, inviteKind, in.Code, func(t *tx, code *storedCode) (api.Me, error) {
		member, err := t.admit(code, in.Name)
		if err != nil {
			return api.Me{}, err
		}
		c, err := t.addFirstKey(member, member.Name)
		if err != nil {
			return api.Me{}, err
		}
		action := "member.added"
		if code.memberID != "" {
			action = "member.readmitted"
		}
		t.audit(c, action, "by invite "+code.ID)
		return c.Me, nil
	})
}

func (t *tx) admit(code *storedCode, name string) (api.Member, error) {
	if code.memberID != "" {
		return api.Member{ID: code.memberID, Name: code.Name}, nil
	}
	return t.addMember(code.accountID, cmp.Or(code.Name, name))
}

// Join spends a join code on making the caller a guest.
func (s *Store) Join(ctx context.Context, c *Caller, in protocol.Join) (*protocol.Binding, error) {
	repo, err := repoKey(in.Repo)
	if err != nil {
		return nil, err
	}
	return spend(ctx, s, c.accountID, joinKind, in.Code, func(t *tx, code *storedCode) (*protocol.Binding, error) {
		if code.accountID == c.accountID {
			return nil, refusal.New(api.Conflict, "you are a member of the account that made this join code, which is for guests", "run `memo init` without it")
		}
		t.Exec(`INSERT INTO guests (member_id, workspace_id, joined) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			c.Member.ID, code.Workspace, t.now.UnixMicro())
		t.auditIn(code.accountID, code.Workspace, c, "guest.added", "by join code "+code.ID)
		return t.bindGuest(c, repo, code.Workspace), nil
	})
}

type storedCode struct {
	api.Code
	accountID, memberID, state string
}

// spend uses a code up if use succeeds.
func spend[T any](ctx context.Context, s *Store, source, kind, secret string, use func(*tx, *storedCode) (T, error)) (T, error) {
	hashed := hash(strings.TrimSpace(secret))
	var unknown bool // refused after the commit, which must count the guess
	result, err := write(ctx, s, func(t *tx) (result T, err error) {
		if err := t.checkGuesses(source); err != nil {
			return result, err
		}
		var code storedCode
		unknown = !t.Get(append(codeColumns(&code.Code), &code.accountID, &code.memberID, &code.state),
			`SELECT `+codeFields+`, account_id, member_id, state FROM codes WHERE hash = $1`, hashed)
		if unknown {
			t.countGuess(source)
			return result, nil
		}
		if err := code.check(kind, t.now); err != nil {
			return result, err
		}
		t.Exec(`UPDATE codes SET state = 'used' WHERE hash = $1`, hashed)
		return use(t, &code)
	})
	if err == nil && unknown {
		err = refusal.New(api.BadCode, "the gateway does not know this code", "check the gateway's URL and that the code was copied whole, or ask for a new one")
	}
	return result, err
}

func (c *storedCode) check(kind string, now time.Time) error {
	const askAgain = "ask for a new one"
	switch {
	case c.Kind != kind && c.Kind == joinKind:
		return refusal.New(api.BadCode, "this is a join code, not an invite", "pass it as `memo init --join CODE`")
	case c.Kind != kind:
		return refusal.New(api.BadCode, "this is an invite, not a join code", "pass it as `memo init --invite CODE`")
	case c.state == "used":
		return refusal.New(api.BadCode, "the code was already used", askAgain)
	case c.state == "revoked":
		return refusal.New(api.BadCode, "the code was revoked", askAgain)
	case !now.Before(c.Expires):
		return refusal.New(api.BadCode, "the code expired at "+c.Expires.Format(time.RFC3339), askAgain)
	}
	return nil
}

func (t *tx) checkGuesses(source string) error {
	t.Exec(`DELETE FROM guesses WHERE since <= $1`, t.now.Add(-guessWindow).UnixMicro())
	if t.exists(`FROM guesses WHERE source = $1 AND failures >= $2`, source, maxGuesses) {
		return &api.Error{Code: api.RateLimited, Message: "too many wrong codes were tried", Hint: "wait a minute and try again", RetryAfter: int(guessWindow / time.Second)}
	}
	return nil
}

func (t *tx) countGuess(source string) {
	t.Exec(`INSERT INTO guesses (source, since, failures) VALUES ($1, $2, 1)
		ON CONFLICT (source) DO UPDATE SET failures = guesses.failures + 1`, source, t.now.UnixMicro())
}
