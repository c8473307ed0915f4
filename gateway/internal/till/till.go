package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/settle"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/internal/gatewayurl"
	"github.com/memo/memo/internal/x402"
)

// Payments let a wallet fund an account of its own, over x402. Amounts are
// micro-dollars.
type Payments struct {
	PayTo          string // the address that deposits go to
	Network        string // in CAIP-2 form, as in eip155:8453
	Facilitator    string // its URL
	FacilitatorKey string // sent to it as a bearer token, if set
	// ChainRPC is the URL of a node of the network. Without one, a deposit whose
	// outcome the facilitator cannot tell waits for [Gateway.ResolveDeposit].
	ChainRPC string
	// PublicURL is the one that clients use. Without it, wallets get keys only
	// through a loopback address.
	PublicURL              string
	MinDeposit, MaxDeposit int64
	Prices                 api.Prices
}

// till is Payments, checked.
type till struct {
	api.Terms
	network     x402.Network
	payTo       x402.Address
	facilitator *settle.Facilitator
	chain       *settle.Chain // nil without a node
	publicURL   string
}

// till is nil if there are no payments.
func (p *Payments) till() (t *till, err error) {
	if p == nil {
		return nil, nil
	}
	t = &till{}
	if t.network, err = x402.FindNetwork(p.Network); err != nil {
		return nil, err
	}
	if t.payTo, err = x402.ParseAddress(p.PayTo); err != nil {
		return nil, fmt.Errorf("the payee: %w", err)
	}
	if t.facilitator, err = settle.NewFacilitator(p.Facilitator, p.FacilitatorKey); err == nil && p.ChainRPC != "" {
		t.chain, err = settle.NewChain(p.ChainRPC)
	}
	if err == nil && p.PublicURL != "" {
		t.publicURL, err = gatewayurl.Normalize(p.PublicURL)
	}
	t.Terms = api.Terms{
		Network: p.Network, Asset: t.network.USDC.String(), PayTo: t.payTo.String(), MinDeposit: p.MinDeposit, MaxDeposit: p.MaxDeposit, Prices: p.Prices,
	}
	return t, cmp.Or(err, t.check())
}

func (t *till) check() error {
	p, most := t.Prices, int64(x402.MaxAmount)
	switch {
	case t.payTo == x402.Address{} || t.payTo == t.network.USDC:
		return errors.New("money sent to that payee would be lost; give the address of a wallet of yours")
	case t.MinDeposit < 1 || t.MinDeposit > t.MaxDeposit || t.MaxDeposit > most:
		return fmt.Errorf("the smallest deposit must be above zero, and the largest between it and %s", x402.MaxAmount)
	case min(p.Write, p.Lens, p.Search, p.Sync) < 0 || max(p.Write, p.Lens, p.Search, p.Sync) > most:
		return fmt.Errorf("a price is from zero to %s", x402.MaxAmount)
	}
	return nil
}

func (t *till) tariff() *store.Tariff {
	if t == nil {
		return nil
	}
	command := "memo init"
	if t.publicURL != "" {
		command += " --gateway " + t.publicURL
	}
	usual := x402.Amount(min(max(int64(5*x402.Dollar), t.MinDeposit), t.MaxDeposit))
	return &store.Tariff{Prices: t.Prices, TopUp: command + " --pay --usd " + strings.TrimSuffix(usual.Decimal(), ".00")}
}

func errNoPayments() error {
	return &api.Error{Code: api.NoPayments, Message: "this gateway takes no payments", Hint: "ask its operator for an invite, and run `memo init --invite CODE`"}
}

func (g *Gateway) terms(*call) (api.Terms, error) {
	if g.till == nil {
		return api.Terms{}, errNoPayments()
	}
	return g.till.Terms, nil
}

// checkAddressee refuses a request that a wallet meant for another gateway, which
// could be passing it on. The Host header is no evidence: the sender chooses it.
func (g *Gateway) checkAddressee(in api.NewChallenge) (wallet x402.Address, err error) {
	if g.till == nil {
		return wallet, errNoPayments()
	}
	address, err := gatewayurl.Normalize(in.Gateway)
	if err == nil {
		wallet, err = x402.ParseAddress(in.Wallet)
	}
	switch own := g.till.publicURL; {
	case err != nil:
		return wallet, &api.Error{Code: api.Invalid, Message: err.Error()}
	case own != "" && address != own:
		return wallet, &api.Error{Code: api.Forbidden, Message: "this gateway gives wallets their keys only as " + own, Hint: "pass that as --gateway, if you trust it"}
	case own == "" && !gatewayurl.IsLoopback(address):
		return wallet, &api.Error{Code: api.Forbidden, Message: "this gateway does not know its own URL, so it gives wallets their keys only on loopback",
			Hint: "ask its operator to start it with --public-url"}
	}
	return wallet, nil
}

func (g *Gateway) challenge(c *call, in api.NewChallenge) (api.Challenge, error) {
	wallet, err := g.checkAddressee(in)
	if err != nil {
		return api.Challenge{}, err
	}
	const maxGatewayURL = 500
	if len(in.Gateway) > maxGatewayURL {
		return api.Challenge{}, &api.Error{Code: api.Invalid, Message: "the gateway's URL is too long"}
	}
	return g.store.Challenge(c.ctx, in.Gateway, wallet)
}

func (g *Gateway) walletKey(c *call, in api.WalletProof) (api.Me, error) {
	wallet, err := g.checkAddressee(in.NewChallenge)
	if err != nil {
		return api.Me{}, err
	}
	request := x402.KeyRequest{Gateway: in.Gateway, Wallet: wallet, Recover: in.Recover}
	if request.Challenge.UnmarshalText([]byte(in.Challenge)) != nil || !request.SignedWith(in.Signature) {
		return api.Me{}, &api.Error{Code: api.Forbidden, Message: "that is not the wallet's signature of this request", Hint: "sign a new challenge with the wallet that paid"}
	}
	return g.store.WalletKey(c.ctx, request, in.Name)
}
