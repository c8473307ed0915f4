package payments

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/payments/settle"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
)

// maxValidity is what is offered, and room for a payer's clock that is fast.
const maxValidity = 3 * x402.ValiditySeconds * time.Second

// Deposit is the x402 resource. Anyone may send a payment again, and learns only
// what the chain shows.
func (s *Service) Deposit(w http.ResponseWriter, r *http.Request, in protocol.NewDeposit) (api.Deposit, error) {
	if s == nil {
		return api.Deposit{}, errNoPayments()
	}
	amount, err := x402.ParseDeposit(in.USD)
	if err != nil {
		return api.Deposit{}, &api.Error{Code: api.Invalid, Message: err.Error()}
	}
	asked := x402.Transfer{Network: s.network, To: s.payTo, Amount: amount}
	header := r.Header.Get(x402.SignatureHeader)
	if header == "" {
		if err := s.checkLimits(amount); err != nil {
			return api.Deposit{}, &api.Error{Code: api.Invalid, Message: err.Error(), Hint: "deposit an amount within it"}
		}
		s.offer(w, r, asked, "")
		return api.Deposit{}, &api.Error{Code: api.PaymentRequired, Message: "a deposit needs a payment", Hint: "pay with x402, or run `memo init --pay --usd N`"}
	}
	payment, err := x402.Decode[x402.Payment](header)
	if err != nil {
		return api.Deposit{}, &api.Error{Code: api.Invalid, Message: fmt.Sprintf("the %s header is not a payment: %.200v", x402.SignatureHeader, err)}
	}
	// A payer who hangs up must not leave the outcome unknown.
	d, err := s.receive(context.WithoutCancel(r.Context()), &payment, asked)
	if err != nil {
		return api.Deposit{}, err
	}
	return s.answerDeposit(w, r, d, asked)
}

func (s *Service) checkLimits(amount x402.Amount) error {
	if int64(amount) < s.terms.MinDeposit || int64(amount) > s.terms.MaxDeposit {
		return fmt.Errorf("%s is outside this gateway's limit of %s to %s for a deposit", amount, x402.Amount(s.terms.MinDeposit), x402.Amount(s.terms.MaxDeposit))
	}
	return nil
}

func (s *Service) offer(w http.ResponseWriter, r *http.Request, asked x402.Transfer, refusal string) {
	own := "http://" + r.Host
	if r.TLS != nil {
		own = "https://" + r.Host
	}
	resource := x402.Resource{URL: cmp.Or(s.publicURL, own) + r.URL.Path, Description: "A deposit to a memo account", MimeType: "application/json"}
	w.Header().Set(x402.RequiredHeader, x402.Encode(x402.Required{Version: x402.Version, Error: refusal, Resource: resource, Accepts: []x402.Offer{asked.Offer()}}))
}

func (s *Service) answerDeposit(w http.ResponseWriter, r *http.Request, d *store.Deposit, asked x402.Transfer) (api.Deposit, error) {
	out := d.Public()
	receipt := x402.Settlement{Success: d.State == api.DepositSettled, ErrorReason: d.Reason, Transaction: d.Transaction, Network: out.Network, Payer: out.Wallet}
	var err error
	switch d.State {
	case api.DepositFailed:
		s.offer(w, r, asked, d.Reason)
		err = &api.Error{Code: api.PaymentRefused, Message: "the payment was refused, and no money moved: " + d.Reason}
	case api.DepositPending:
		// This is no 402, which would have an x402 client sign again.
		receipt.ErrorReason = "settlement_pending"
		err = &api.Error{Code: api.PaymentPending, Message: "it is not known yet whether deposit " + d.ID + " was settled",
			Hint: "the gateway goes on checking, and credits it if it was", RetryAfter: 1}
	}
	w.Header().Set(x402.ResponseHeader, x402.Encode(receipt))
	return out, err
}

// receive takes a payment as far as it can go now. One that it turns away is not
// stored, so that strangers cannot fill the database.
func (s *Service) receive(ctx context.Context, p *x402.Payment, asked x402.Transfer) (*store.Deposit, error) {
	refused := func(reason string) (*store.Deposit, error) {
		return &store.Deposit{Payment: *p, State: api.DepositFailed, Reason: reason}, nil
	}
	signed, err := p.Check()
	if err != nil {
		return refused(err.Error())
	}
	// One that is known keeps its answer, even if the terms have changed since.
	id := store.DepositID(p)
	d, err := s.Store.Deposit(ctx, id)
	if err != nil {
		return nil, err
	}
	if d == nil {
		reason, admitErr := s.admit(ctx, p, signed, asked)
		// Another request may have settled it meanwhile, and so made it invalid.
		if d, err = s.Store.Deposit(ctx, id); err != nil || d == nil && admitErr != nil {
			return nil, cmp.Or(err, admitErr)
		} else if d == nil {
			return refused(reason)
		}
	}
	if d.Payment.Payload.Authorization != p.Payload.Authorization {
		return refused("its nonce belongs to another payment")
	}
	if d.State != api.DepositPending {
		return d, nil
	}
	return s.advance(ctx, id)
}

// admit stores a payment that fits the offer and could be settled, or says why not.
func (s *Service) admit(ctx context.Context, p *x402.Payment, signed, asked x402.Transfer) (reason string, err error) {
	now, validBefore := s.Store.Now(), p.Payload.Authorization.ValidBefore
	switch err := s.checkLimits(asked.Amount); {
	case err != nil:
		return err.Error(), nil
	case signed != asked:
		return "it is not for the amount, network and payee that the gateway offers", nil
	case validBefore <= now.Unix():
		return "its authorization has expired; check the payer's clock if it is a new one", nil
	case validBefore > now.Add(maxValidity).Unix():
		return "its authorization lasts longer than was offered; check the payer's clock", nil
	}
	p.Accepted = asked.Offer()
	refusal, err := s.facilitator.Verify(ctx, p)
	if err != nil {
		s.Log.ErrorContext(ctx, "the facilitator did not verify a payment", "error", err)
		return "", &api.Error{Code: api.FacilitatorDown, Message: "the gateway's payment facilitator is down, so no money moved", Hint: "try again later", RetryAfter: 5}
	} else if refusal != nil {
		return explain(refusal, p), nil
	}
	return "", s.Store.AddDeposit(ctx, p)
}

func explain(r *settle.Refusal, p *x402.Payment) string {
	network, _ := x402.FindNetwork(p.Accepted.Network) // the payment was checked
	a := p.Payload.Authorization
	need := fmt.Sprintf("the wallet %s must hold %s of USDC on %s", a.From, a.Value, network)
	if r.TooLittleUSD {
		return "there is too little USDC; " + need
	}
	return fmt.Sprintf("the facilitator says %q; %s", r.Reason, need)
}
