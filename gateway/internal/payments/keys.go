package payments

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
)

// checkAddressee refuses a request that a wallet meant for another gateway, which
// could be passing it on. The Host header is no evidence: the sender chooses it.
func (s *Service) checkAddressee(in protocol.NewChallenge) (wallet x402.Address, err error) {
	if s == nil {
		return wallet, errNoPayments()
	}
	address, err := protocol.NormalizeURL(in.Gateway)
	if err == nil {
		wallet, err = x402.ParseAddress(in.Wallet)
	}
	switch own := s.publicURL; {
	case err != nil:
		return wallet, &api.Error{Code: api.Invalid, Message: err.Error()}
	case own != "" && address != own:
		return wallet, &api.Error{Code: api.Forbidden, Message: "this gateway gives wallets their keys only as " + own, Hint: "pass that as --gateway, if you trust it"}
	case own == "" && !protocol.IsLoopback(address):
		return wallet, &api.Error{Code: api.Forbidden, Message: "this gateway does not know its own URL, so it gives wallets their keys only on loopback",
			Hint: "ask its operator to start it with --public-url"}
	}
	return wallet, nil
}

// Challenge makes one for a wallet to sign.
func (s *Service) Challenge(ctx context.Context, in protocol.NewChallenge) (protocol.Challenge, error) {
	wallet, err := s.checkAddressee(in)
	if err != nil {
		return protocol.Challenge{}, err
	}
	const maxGatewayURL = 500
	if len(in.Gateway) > maxGatewayURL {
		return protocol.Challenge{}, &api.Error{Code: api.Invalid, Message: "the gateway's URL is too long"}
	}
	return s.Store.Challenge(ctx, in.Gateway, wallet)
}

// Key trades a signed challenge for a key.
func (s *Service) Key(ctx context.Context, in protocol.WalletProof) (api.Me, error) {
	wallet, err := s.checkAddressee(in.NewChallenge)
	if err != nil {
		return api.Me{}, err
	}
	request := x402.KeyRequest{Gateway: in.Gateway, Wallet: wallet, Recover: in.Recover}
	if request.Challenge.UnmarshalText([]byte(in.Challenge)) != nil || !request.SignedWith(in.Signature) {
		return api.Me{}, &api.Error{Code: api.Forbidden, Message: "that is not the wallet's signature of this request", Hint: "sign a new challenge with the wallet that paid"}
	}
	return s.Store.WalletKey(ctx, request, in.Name)
}
