// Package settle asks an x402 facilitator to move a payment, and a chain whether
// one has moved. No error repeats a URL, which may hold a key.
package settle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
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

// ErrNotSent marks a call that failed before the other side could hear it.
var ErrNotSent = errors.New("no connection")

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
	if response.StatusCode >= http.StatusInternalServerError || json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(out) != nil {
		return fmt.Errorf("HTTP %d, with no usable answer", response.StatusCode)
	}
	return nil
}

// Facilitator checks payments and sends them to the chain.
type Facilitator struct{ verify, settle endpoint.Endpoint }

// NewFacilitator takes an optional bearer key.
func NewFacilitator(address, key string) (*Facilitator, error) {
	base, ok := endpoint.Parse(address)
	if !ok {
		return nil, errors.New("the facilitator is not a URL; write it as https://HOST/PATH")
	}
	at := func(path string) endpoint.Endpoint {
		return endpoint.Endpoint{URL: base.JoinPath(path).String(), Key: key}
	}
	return &Facilitator{at("verify"), at("settle")}, nil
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

// request takes the payment's offer for the seller's own, so the caller must
// have made it so.
func request(p *x402.Payment) any {
	return map[string]any{"x402Version": x402.Version, "paymentPayload": p, "paymentRequirements": p.Accepted}
}

var errNoVerdict = errors.New("its answer has no verdict")

// Verify returns nil for a payment that could be settled now. It reserves nothing.
func (f *Facilitator) Verify(ctx context.Context, p *x402.Payment) (*Refusal, error) {
	var answer struct {
		IsValid                       *bool
		InvalidReason, InvalidMessage string
	}
	switch err := post(ctx, f.verify, askTimeout, request(p), &answer); {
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

// Settle moves the money. After an error other than ErrNotSent it may have moved.
func (f *Facilitator) Settle(ctx context.Context, p *x402.Payment) (Result, error) {
	var answer struct {
		x402.Settlement
		Success      *bool `json:"success"`
		ErrorMessage string
	}
	if err := post(ctx, f.settle, settleTimeout, request(p), &answer); err != nil {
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
	case answer.ErrorReason == "settlement_pending", answer.ErrorReason == "unexpected_settle_error":
	case !*answer.Success:
		result.Refusal = refusal(answer.ErrorReason, answer.ErrorMessage)
	case differs(answer.Network, p.Accepted.Network), differs(answer.Amount, p.Accepted.Amount), differs(answer.Payer, p.Payload.Authorization.From.String()):
		return result, errors.New("it reports another network, amount or payer than the payment's")
	default:
		result.Settled = true
	}
	return result, nil
}
