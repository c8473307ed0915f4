package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/wallet"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/x402"
)

// WalletVariable is the only place that a wallet's private key is read from.
const WalletVariable = "MEMO_WALLET_PRIVATE_KEY"

// Funding has [Init] join as the account of the wallet in [WalletVariable]. Set
// one of USD and Recover.
//
// A payment stays on record until Init has succeeded. After a failure or a crash,
// the next Init with USD finishes that payment, whatever its amount, and makes no
// other.
type Funding struct {
	USD     string // the dollars to deposit, as in "5" or "0.25"
	Recover bool   // issue a new key and revoke the earlier ones, at no cost

	// Progress is told the amount, network and payee before money moves, and then
	// the outcome.
	Progress func(string)
	// Then is the rest of the caller's work. It runs while the payment is on
	// record, so that running the caller again after a crash does not pay twice.
	// Init returns its error.
	Then func(*Client) error
}

// funder is one Init with Funding.
type funder struct {
	how    Joining
	wallet *x402.Wallet
	amount x402.Amount
	payer  *wallet.Payer // nil until there is something to pay
	paid   bool
}

func newFunder(opts Options, how Joining) (f *funder, err error) {
	f = &funder{how: how}
	switch {
	case how.Invite != "":
		return nil, errors.New("an invite and a wallet lead to different accounts; use one of them")
	case how.Funding.Recover && how.Funding.USD != "":
		return nil, errors.New("recovering a key takes no amount; top up afterwards")
	case !how.Funding.Recover:
		if f.amount, err = x402.ParseDeposit(how.Funding.USD); err != nil {
			return nil, err
		}
	}
	key := opts.withDefaults().Getenv(WalletVariable)
	if strings.TrimSpace(key) == "" {
		return nil, errors.New(WalletVariable + " is not set; set it to the private key of a wallet that holds USDC")
	}
	if f.wallet, err = x402.ParseWallet(key); err != nil {
		return nil, fmt.Errorf("%s is malformed: %w", WalletVariable, err)
	}
	return f, nil
}

func initFunded(ctx context.Context, opts Options, how Joining) (*Client, error) {
	f, err := newFunder(opts, how)
	if err != nil {
		return nil, err
	}
	c, err := join(ctx, opts, how, func(s *session) error { return f.signIn(ctx, s) })
	if f.payer != nil {
		defer f.payer.Close()
	}
	if err != nil {
		if f.paid {
			err = fmt.Errorf("%w\nthe deposit is credited: running this again finishes the job, and pays nothing more", err)
		}
		return nil, err
	}
	if how.Funding.Then != nil {
		err = how.Funding.Then(c)
	}
	// A failure of Then may never mend, and must not stand in the way of top-ups.
	if f.paid && ctx.Err() == nil {
		if err = errors.Join(err, f.payer.Forget()); err != nil {
			err = fmt.Errorf("%w\nthe deposit is credited and the clone is joined: go on with `memo init`, without --pay", err)
		}
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func (f *funder) tell(format string, args ...any) {
	if f.how.Funding.Progress != nil {
		f.how.Funding.Progress(fmt.Sprintf(format, args...))
	}
}

// signIn finds out, before it pays, whether a key could be issued and kept.
func (f *funder) signIn(ctx context.Context, s *session) error {
	if s.place.Gateway == LocalGateway {
		return errors.New("the embedded gateway is free, and takes no payments; name the one to pay with --gateway URL")
	}
	if err := home.Update(ctx, s.home, func(*home.Config) error { return nil }); err != nil {
		return err
	}
	if err := s.dial(ctx); err != nil {
		return err
	}
	if !f.how.Funding.Recover {
		if _, err := f.challenge(ctx, s); err != nil {
			return err
		}
		if err := f.deposit(ctx, s); err != nil {
			return err
		}
		if found, err := f.useSavedKey(ctx, s); found || err != nil {
			return err
		}
	}
	err := f.fetchKey(ctx, s)
	if f.paid && remote.Is(err, api.NotFound) { // the account has been erased since
		f.paid, err = false, errors.Join(err, f.payer.Forget())
	}
	return err
}

func (f *funder) deposit(ctx context.Context, s *session) (err error) {
	if f.payer, err = wallet.Open(s.home, s.conn, f.wallet); err != nil {
		return err
	}
	verb := "Finishing an earlier payment, and signing no new one:"
	payment, err := f.payer.Unfinished()
	if payment == nil && err == nil {
		verb = "Paying"
		payment, err = f.payer.Sign(ctx, f.amount)
	}
	if err != nil {
		return err
	}
	t, err := payment.Check()
	if err != nil {
		return err
	}
	f.tell("%s %s in USDC on %s to %s, from %s.", verb, t.Amount, t.Network, t.To, f.wallet.Address)
	deposit, err := f.payer.Send(ctx, payment)
	if f.paid = err == nil; f.paid {
		f.tell("Credited %s. Transaction: %s", t.Amount, cmp.Or(deposit.Transaction, "not named"))
	}
	return err
}

// useSavedKey looks for a working key of the wallet's account, the clone's first.
func (f *funder) useSavedKey(ctx context.Context, s *session) (found bool, err error) {
	saved := s.config.Gateways[s.place.Gateway].Keys
	for _, key := range append([]string{s.findKey()}, slices.Sorted(maps.Values(saved))...) {
		if s.conn.Key = key; key == "" {
			continue
		}
		var me api.Me
		if err := s.conn.Get(ctx, "/v1/me", &me); err != nil && !remote.Is(err, api.Unauthorized) {
			return false, err
		}
		if me.Wallet == f.wallet.Address.String() {
			s.place.Member = me.Member.ID
			f.warnOfOverride(s)
			return true, nil
		}
	}
	s.conn.Key = ""
	return false, nil
}

func (f *funder) warnOfOverride(s *session) {
	if key := strings.TrimSpace(s.opts.Getenv("MEMO_API_KEY")); key != "" && key != s.conn.Key && key == s.findKey() {
		s.noticeOnce("MEMO_API_KEY holds another key, which later commands would use instead of the wallet's; unset or replace it")
	}
}

func (f *funder) challenge(ctx context.Context, s *session) (proof api.WalletProof, err error) {
	proof.NewChallenge = api.NewChallenge{Gateway: s.place.Gateway, Wallet: f.wallet.Address.String()}
	var answer api.Challenge
	err = s.conn.Post(ctx, "/v1/wallet/challenges", proof.NewChallenge, &answer)
	proof.Challenge = answer.Challenge
	return proof, err
}

// fetchKey signs words of its own, of which the gateway chooses only 32 bytes.
func (f *funder) fetchKey(ctx context.Context, s *session) error {
	proof, err := f.challenge(ctx, s)
	if err != nil {
		return err
	}
	request := x402.KeyRequest{Gateway: s.place.Gateway, Wallet: f.wallet.Address, Recover: f.how.Funding.Recover}
	if err := request.Challenge.UnmarshalText([]byte(proof.Challenge)); err != nil {
		return fmt.Errorf("the gateway's challenge was not signed: %w", err)
	}
	proof.Recover, proof.Signature, proof.Name = request.Recover, f.wallet.Sign(request), s.memberName(ctx, f.how)
	var me api.Me
	if err := s.conn.Post(ctx, "/v1/wallet/keys", proof, &me); err != nil {
		return err
	}
	if err := s.adoptKey(ctx, f.how, me); err != nil {
		return err
	}
	if request.Recover {
		f.tell("%s's earlier keys and open codes are revoked. The balance and the workspaces are as they were.", me.Member.Name)
	}
	// What waits in the outbox goes with the saved key.
	s.config.SaveKey(s.place.Gateway, me.Member.ID, me.Key.Secret)
	f.warnOfOverride(s)
	return nil
}
