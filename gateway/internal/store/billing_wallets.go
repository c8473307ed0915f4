package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
)

const (
	challengeLife = 2 * time.Minute
	walletKeyName = "wallet"
)

// ensureWallet never adopts an account that an invite made, whatever its name.
func (t *tx) ensureWallet(address string) (accountID string) {
	if t.Get(scan.Into{&accountID}, `SELECT account_id FROM wallets WHERE address = $1`, address) {
		return accountID
	}
	accountID, name := newID(), address
	if t.exists(`FROM accounts WHERE name = $1`, name) {
		name += "-" + accountID
	}
	t.ExecAll([]string{
		`INSERT INTO accounts (id, name) VALUES ($1, $2)`,
		`INSERT INTO wallets (account_id, address, member_id, balance, deposited, entries) VALUES ($1, $3, '', 0, 0, 0)`,
	}, accountID, name, address)
	return accountID
}

// Challenge makes one for a wallet to sign, for the gateway at that URL.
func (s *Store) Challenge(ctx context.Context, gateway string, wallet x402.Address) (protocol.Challenge, error) {
	var nonce x402.Word
	_, _ = rand.Read(nonce[:]) // it never fails
	return writeUnder(ctx, s, []database.Lock{{Name: "challenges"}}, func(t *tx) (protocol.Challenge, error) {
		c := protocol.Challenge{Challenge: nonce.String(), Expires: t.now.Add(challengeLife)}
		t.ExecAll([]string{
			`DELETE FROM challenges WHERE expires <= $5`,
			`INSERT INTO challenges (nonce, wallet, gateway, expires) VALUES ($1, $2, $3, $4)`,
		}, c.Challenge, wallet.String(), gateway, c.Expires.UnixMicro(), t.now.UnixMicro())
		return c, nil
	})
}

// WalletKey spends a challenge on a key. The caller has checked the signature.
func (s *Store) WalletKey(ctx context.Context, r x402.KeyRequest, name string) (api.Me, error) {
	return write(ctx, s, func(t *tx) (me api.Me, err error) {
		open := t.Get(scan.Into{new(string)}, `DELETE FROM challenges WHERE nonce = $1 AND wallet = $2 AND gateway = $3 AND expires > $4 RETURNING nonce`,
			r.Challenge.String(), r.Wallet.String(), r.Gateway, t.now.UnixMicro())
		if !open {
			return me, refusal.New(api.BadCode, "the challenge is used, expired, or not this gateway's for this wallet", "ask for a new one")
		}
		holder, err := t.walletHolder(r.Wallet.String(), name)
		if err != nil {
			return me, err
		}
		action := "key.created"
		if r.Recover {
			action = "key.recovered"
			t.ExecAll([]string{
				`DELETE FROM keys WHERE member_id = $1`,
				`UPDATE codes SET state = 'revoked' WHERE creator_id = $1 AND state = 'open'`,
			}, holder.ID)
		}
		c, err := t.addFirstKey(holder, walletKeyName)
		if err != nil {
			return me, err
		}
		t.audit(c, action, labelled(c.Key.ID, c.Key.Name))
		return c.Me, nil
	})
}

// walletHolder returns the member that the wallet acts as. The wallet owns the
// account, so it comes back even if another member removed it.
func (t *tx) walletHolder(address, name string) (m api.Member, err error) {
	var accountID string
	if !t.Get(scan.Into{&accountID, &m.ID}, `SELECT account_id, member_id FROM wallets WHERE address = $1`, address) {
		return m, refusal.New(api.NotFound, "the wallet "+address+" has made no deposit here", "make one with `memo init --pay --usd 5`")
	}
	if m.ID != "" {
		t.Exec(`UPDATE members SET removed = FALSE WHERE id = $1`, m.ID)
		return m, nil
	}
	if name, err = optionalName("the member's name", name); err != nil {
		name = "" // a name is no reason to withhold a key that is paid for
	}
	if m, err = t.addMember(accountID, cmp.Or(name, walletKeyName)); err != nil {
		return m, err
	}
	t.Exec(`UPDATE wallets SET member_id = $2 WHERE account_id = $1`, accountID, m.ID)
	return m, nil
}
