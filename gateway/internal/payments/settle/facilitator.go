// Package settle asks an x402 facilitator to move a payment, and a chain whether
// one has moved. No error repeats a URL, which may hold a key.
package settle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/internal/endpoint"
	"github.com/memo/memo/internal/x402"
)

const (
	askTimeout = 10 * time.Second
	// settleTimeout is generous, because giving up leaves the outcome unknown.
	settleTimeout = 90 * time.Second
	maxAnswer     = 4 << 20
)

// ErrNotSent marks a call that failed before the other side could act on it.
var ErrNotSent = errors.New("the call did not get through")

// post decodes any answer below 500, since refusals come as 200 or as 400.
func post(ctx context.Context, to endpoint.Endpoint, timeout time.Duration, in, out any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := to.Post(ctx, in)
	if endpoint.Unreachable(err) {
		return fmt.Errorf("%w: %w", ErrNotSent, endpoint.Cause(err))
	} else if err != nil {
		return endpoint.Cause(err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusUnauthorized {
		return fmt.Errorf("%w: HTTP 401; check the key, and this machine's clock", ErrNotSent)
	}
	if response.StatusCode >= http.StatusInternalServerError || json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(out) != nil {
		return fmt.Errorf("HTTP %d, with no usable answer", response.StatusCode)
	}
	return nil
}

// Facilitator checks payments and sends them to the chain.
type Facilitator struct {
	base  *url.URL
	token func(route *url.URL) (string, error)
}

// NewFacilitator takes an optional bearer key, and an optional key of Coinbase's.
// That may be in the environment for another purpose, so no other facilitator hears
// of it, except one on this machine that has no key of its own.
func NewFacilitator(address, key string, coinbase CoinbaseKey) (*Facilitator, error) {
	base, ok := endpoint.Parse(address)
	if !ok {
		return nil, errors.New("the facilitator is not a URL; write it as https://HOST/PATH")
	}
	host := strings.ToLower(base.Hostname())
	local := host == "localhost" || net.ParseIP(host).IsLoopback()
	if host == coinbaseHost || local && key == "" && coinbase != (CoinbaseKey{}) {
		token, err := coinbase.signer()
		return &Facilitator{base, token}, err
	}
	return &Facilitator{base, func(*url.URL) (string, error) { return key, nil }}, nil
}

// ask takes the payment's offer for the seller's own, so the caller must have made
// it so.
func (f *Facilitator) ask(ctx context.Context, path string, timeout time.Duration, p *x402.Payment, answer any) error {
	route := f.base.JoinPath(path)
	token, err := f.token(route)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	request := map[string]any{"x402Version": x402.Version, "paymentPayload": p, "paymentRequirements": p.Accepted}
	return post(ctx, endpoint.Endpoint{URL: route.String(), Key: token}, timeout, request, answer)
}

// Refusal is a facilitator's word that a call moved no money.
type Refusal struct {
	Reason       string // facilitators word these differently
	TooLittleUSD bool
}

func refusal(reason, message string) *Refusal {
	words := strings.ToLower(reason + " " + message)
	poor := strings.Contains(words, "insufficient_funds") || strings.Contains(words, "insufficient_balance") || strings.Contains(words, "exceeds balance")
	return &Refusal{Reason: fmt.Sprintf("%.100s", reason), TooLittleUSD: poor}
}

var errNoVerdict = errors.New("its answer has no verdict")

// Verify returns nil for a payment that could be settled now. It reserves nothing.
func (f *Facilitator) Verify(ctx context.Context, p *x402.Payment) (*Refusal, error) {
	var answer struct {
		IsValid                       *bool
		InvalidReason, InvalidMessage string
	}
	switch err := f.ask(ctx, "verify", askTimeout, p, &answer); {
	case err != nil:
		return nil, err
	case answer.IsValid == nil:
		return nil, errNoVerdict
	case !*answer.IsValid:
		return refusal(answer.InvalidReason, answer.InvalidMessage), nil
	}
	return nil, nil
}

// Result is what one call to Settle did. If it is neither settled nor refused,
// the outcome is unknown.
type Result struct {
	Settled     bool
	Refusal     *Refusal
	Transaction string // if one was sent
}

// mayStillSettle reports whether the money may yet move after a failure for that reason.
// All but the first two are Coinbase's.
func mayStillSettle(reason string) bool {
	return slices.Contains([]string{
		"settlement_pending", "unexpected_settle_error",
		"settle_exact_evm_transaction_confirmation_timed_out", "settle_exact_node_failure", "unknown_error",
	}, reason)
}

// Settle moves the money. After an error other than ErrNotSent it may have moved.
func (f *Facilitator) Settle(ctx context.Context, p *x402.Payment) (Result, error) {
	var answer struct {
		x402.Settlement
		Success      *bool `json:"success"`
		ErrorMessage string
	}
	if err := f.ask(ctx, "settle", settleTimeout, p, &answer); err != nil {
		return Result{}, err
	}
	var result Result
	if hash := new(x402.Word); hash.UnmarshalText([]byte(answer.Transaction)) == nil {
		result.Transaction = hash.String()
	}
	differs := func(got, want string) bool { return got != "" && !strings.EqualFold(got, want) }
	switch {
	case answer.Success == nil:
		return result, errNoVerdict
	case mayStillSettle(answer.ErrorReason):
	case !*answer.Success:
		result.Refusal = refusal(answer.ErrorReason, answer.ErrorMessage)
	case differs(answer.Network, p.Accepted.Network), differs(answer.Amount, p.Accepted.Amount), differs(answer.Payer, p.Payload.Authorization.From.String()):
		return result, errors.New("it reports another network, amount or payer than the payment's")
	default:
		result.Settled = true
	}
	return result, nil
}
