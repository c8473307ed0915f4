package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
)

// WalletVariable is the only place that a wallet's private key is read from.
const WalletVariable = "MEMO_WALLET_PRIVATE_KEY"

// Funder signs in with a wallet, and pays. Its payment stays on record until Finish.
type Funder struct {
	USD      string
	Recover  bool
	Progress func(string)

	wallet *x402.Wallet
	amount x402.Amount
	payer  *payer // nil until there is something to pay
	paid   bool
}

// prepare checks the amount and reads the wallet.
func (f *Funder) prepare(l *Link, how Request) (err error) {
	if how.Invite != "" {
		return problem.New("an invite and a wallet lead to different accounts", "use one of them")
	}
	if f.Recover && f.USD != "" {
		return problem.New("recovering a key takes no amount", "top up afterwards")
	}
	if !f.Recover {
		if f.amount, err = x402.ParseDeposit(f.USD); err != nil {
			return err
		}
	}
	key := l.Getenv(WalletVariable)
	if strings.TrimSpace(key) == "" {
		return problem.New(WalletVariable+" is not set", "set it to the private key of a wallet that holds USDC")
	}
	if f.wallet, err = x402.ParseWallet(key); err != nil {
		return fmt.Errorf("%s is malformed: %w", WalletVariable, err)
	}
	return nil
}

// Abandon keeps the payment on record after a failure to join, and says so in the error.
func (f *Funder) Abandon(err error) error {
	f.payer.close()
	if f.paid {
		return fmt.Errorf("%w\nthe deposit is credited: running this again finishes the job, and pays nothing more", err)
	}
	return err
}

// Finish takes the payment off the record once the clone has joined. It does so even if
// the caller's later work failed with err, which may never pass and must not block top-ups.
func (f *Funder) Finish(ctx context.Context, err error) error {
	defer f.payer.close()
	if !f.paid || ctx.Err() != nil {
		return err
	}
	if err := errors.Join(err, f.payer.forget()); err != nil {
		return fmt.Errorf("%w\nthe deposit is credited and the clone is joined: go on with `memo init`, without --pay", err)
	}
	return nil
}

func (f *Funder) tell(format string, args ...any) {
	if f.Progress != nil {
		f.Progress(fmt.Sprintf(format, args...))
	}
}

// signIn finds out, before it pays, whether a key could be issued and kept.
func (f *Funder) signIn(ctx context.Context, l *Link, how Request) error {
	if l.Place.Gateway == Local {
		return problem.New("the embedded gateway is free, and takes no payments", "name the one to pay with --gateway URL")
	}
	if err := l.prepareSignIn(ctx); err != nil {
		return err
	}
	if !f.Recover {
		if _, err := f.challenge(ctx, l); err != nil {
			return err
		}
		if err := f.deposit(ctx, l); err != nil {
			return err
		}
		if found, err := f.useSavedKey(ctx, l); found || err != nil {
			return err
		}
	}
	err := f.fetchKey(ctx, l, how)
	if f.paid && remote.Is(err, api.NotFound) { // the account has been erased since
		f.paid, err = false, errors.Join(err, f.payer.forget())
	}
	return err
}

func (f *Funder) deposit(ctx context.Context, l *Link) (err error) {
	if f.payer, err = openPayer(l.Home, l.Conn, f.wallet); err != nil {
		return err
	}
	verb := "Finishing an earlier payment, and signing no new one:"
	payment, err := f.payer.unfinished()
	if payment == nil && err == nil {
		verb = "Paying"
		payment, err = f.payer.sign(ctx, f.amount)
	}
	if err != nil {
		return err
	}
	t, err := payment.Check()
	if err != nil {
		return err
	}
	f.tell("%s %s in USDC on %s to %s, from %s.", verb, t.Amount, t.Network, t.To, f.wallet.Address)
	deposit, err := f.payer.send(ctx, payment)
	f.paid = err == nil
	if f.paid {
		f.tell("Credited %s. Transaction: %s", t.Amount, cmp.Or(deposit.Transaction, "not named"))
	}
	return err
}

// useSavedKey looks for a working key of the wallet's account, the clone's first.
func (f *Funder) useSavedKey(ctx context.Context, l *Link) (found bool, err error) {
	saved := l.Config.Gateways[l.Place.Gateway].Keys
	for _, key := range append([]string{l.findKey()}, slices.Sorted(maps.Values(saved))...) {
		if key == "" {
			continue
		}
		l.Conn.Key = key
		me, err := remote.Me.Call(ctx, l.Conn)
		if err != nil && !remote.Is(err, api.Unauthorized) {
			return false, err
		}
		if err == nil && me.Wallet == f.wallet.Address.String() {
			l.Place.Member = me.Member.ID
			f.warnOfOverride(l)
			return true, nil
		}
	}
	l.Conn.Key = ""
	return false, nil
}

func (f *Funder) warnOfOverride(l *Link) {
	if key := strings.TrimSpace(l.Getenv("MEMO_API_KEY")); key != "" && key != l.Conn.Key && key == l.findKey() {
		l.NoticeOnce("MEMO_API_KEY holds another key, which later commands would use instead of the wallet's; unset or replace it")
	}
}

func (f *Funder) challenge(ctx context.Context, l *Link) (proof protocol.WalletProof, err error) {
	proof.NewChallenge = protocol.NewChallenge{Gateway: l.Place.Gateway, Wallet: f.wallet.Address.String()}
	answer, err := remote.Challenge.Call(ctx, l.Conn, proof.NewChallenge)
	if err == nil {
		proof.Challenge = answer.Challenge
	}
	return proof, err
}

// fetchKey builds the message that it signs, so the gateway chooses only 32 bytes of it.
func (f *Funder) fetchKey(ctx context.Context, l *Link, how Request) error {
	proof, err := f.challenge(ctx, l)
	if err != nil {
		return err
	}
	request := x402.KeyRequest{Gateway: l.Place.Gateway, Wallet: f.wallet.Address, Recover: f.Recover}
	if err := request.Challenge.UnmarshalText([]byte(proof.Challenge)); err != nil {
		return fmt.Errorf("the gateway's challenge was not signed: %w", err)
	}
	proof.Recover, proof.Signature, proof.Name = request.Recover, f.wallet.Sign(request), l.memberName(ctx, how)
	me, err := remote.WalletKey.Call(ctx, l.Conn, proof)
	if err != nil {
		return err
	}
	if err := l.adoptKey(ctx, how, me); err != nil {
		return err
	}
	if request.Recover {
		f.tell("%s's earlier keys and open codes are revoked. The balance and the workspaces are as they were.", me.Member.Name)
	}
	// What waits in the outbox goes with the saved key.
	l.Config.SaveKey(l.Place.Gateway, me.Member.ID, me.Key.Secret)
	f.warnOfOverride(l)
	return nil
}
