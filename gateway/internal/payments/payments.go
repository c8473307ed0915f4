// Package payments takes deposits over x402, follows them until their outcome is known,
// and gives the wallets that paid their keys.
package payments

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/payments/settle"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
)

// Settings let a wallet fund an account of its own, over x402. Amounts are
// micro-dollars.
type Settings struct {
	PayTo          string // the address that deposits go to
	Network        string // in CAIP-2 form, as in eip155:8453
	Facilitator    string // its URL
	FacilitatorKey string // sent to it as a bearer token, if set
	// CoinbaseKeyID and CoinbaseKeySecret are for Coinbase's facilitator. The secret
	// stays here, and signs a token for each request.
	CoinbaseKeyID, CoinbaseKeySecret string
	// ChainRPC is the URL of a node of the network. Without one, a deposit whose
	// outcome the facilitator cannot tell waits for [Resolve].
	ChainRPC string
	// PublicURL is the one that clients use. Without it, wallets get keys only
	// through a loopback address.
	PublicURL              string
	MinDeposit, MaxDeposit int64
	Prices                 api.Prices
}

// Service refuses every request if it is nil. Store and Log are set before its first.
type Service struct {
	Store *store.Store
	Log   *slog.Logger

	terms       api.Terms
	network     x402.Network
	payTo       x402.Address
	facilitator *settle.Facilitator
	chain       *settle.Chain // nil without a node
	publicURL   string
}

// New checks the settings. Without any it returns nil.
func New(p *Settings) (s *Service, err error) {
	if p == nil {
		return nil, nil
	}
	s = &Service{}
	if s.network, err = x402.FindNetwork(p.Network); err != nil {
		return nil, err
	}
	if s.payTo, err = x402.ParseAddress(p.PayTo); err != nil {
		return nil, fmt.Errorf("the payee: %w", err)
	}
	coinbase := settle.CoinbaseKey{ID: p.CoinbaseKeyID, Secret: p.CoinbaseKeySecret}
	if s.facilitator, err = settle.NewFacilitator(p.Facilitator, p.FacilitatorKey, coinbase); err == nil && p.ChainRPC != "" {
		s.chain, err = settle.NewChain(p.ChainRPC)
	}
	if err == nil && p.PublicURL != "" {
		s.publicURL, err = protocol.NormalizeURL(p.PublicURL)
	}
	s.terms = api.Terms{
		Network: p.Network, Asset: s.network.USDC.String(), PayTo: s.payTo.String(), MinDeposit: p.MinDeposit, MaxDeposit: p.MaxDeposit, Prices: p.Prices,
	}
	return s, cmp.Or(err, s.check())
}

func (s *Service) check() error {
	p, most := s.terms.Prices, int64(x402.MaxAmount)
	switch {
	case s.payTo == x402.Address{} || s.payTo == s.network.USDC:
		return errors.New("money sent to that payee would be lost; give the address of a wallet of yours")
	case s.terms.MinDeposit < 1 || s.terms.MinDeposit > s.terms.MaxDeposit || s.terms.MaxDeposit > most:
		return fmt.Errorf("the smallest deposit must be above zero, and the largest between it and %s", x402.MaxAmount)
	case min(p.Write, p.Lens, p.Search, p.Sync) < 0 || max(p.Write, p.Lens, p.Search, p.Sync) > most:
		return fmt.Errorf("a price is from zero to %s", x402.MaxAmount)
	}
	return nil
}

// Tariff is what the accounts of wallets pay.
func (s *Service) Tariff() *store.Tariff {
	command := "memo init"
	if s.publicURL != "" {
		command += " --gateway " + s.publicURL
	}
	usual := x402.Amount(min(max(int64(5*x402.Dollar), s.terms.MinDeposit), s.terms.MaxDeposit))
	return &store.Tariff{Prices: s.terms.Prices, TopUp: command + " --pay --usd " + strings.TrimSuffix(usual.Decimal(), ".00")}
}

func errNoPayments() error {
	return &api.Error{Code: api.NoPayments, Message: "this gateway takes no payments", Hint: "ask its operator for an invite, and run `memo init --invite CODE`"}
}

// Terms returns the prices, and how to pay.
func (s *Service) Terms() (api.Terms, error) {
	if s == nil {
		return api.Terms{}, errNoPayments()
	}
	return s.terms, nil
}
