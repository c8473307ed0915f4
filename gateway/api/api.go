// Package api holds the gateway's errors, and those of its types that package client
// takes or returns. Each request type names its route; W stands for
// /v1/workspaces/{workspace}.
//
// Structs gain fields and errors gain codes, so name the fields in a literal, and
// ignore what you do not know in an answer.
package api

import (
	"errors"

	"github.com/memo/memo/internal/problem"
)

// Error is a refusal or a failure. Code is stable; the words are not.
type Error struct {
	Code    ErrorCode `json:"code"`
	Message string    `json:"message"`        // the cause
	Hint    string    `json:"hint,omitempty"` // the next step
	// RetryAfter is the seconds to wait before sending the same request again.
	// It is set on every 429 and 503, as is the Retry-After header.
	RetryAfter int `json:"retry_after,omitempty"`
}

func (e *Error) Error() string {
	if e.Hint == "" {
		return e.Message
	}
	return e.Message + "; " + e.Hint
}

// As lets memo's own commands find the cause and the fix, as they do in its other errors.
func (e *Error) As(target any) bool {
	found, ok := target.(**problem.Error)
	if !ok || e.Hint == "" {
		return false
	}
	*found = &problem.Error{Cause: errors.New(e.Message), Fix: e.Hint}
	return true
}

// Is matches any Error with the same code.
func (e *Error) Is(target error) bool {
	other, ok := target.(*Error)
	return ok && other.Code == e.Code
}

// ErrorCode tells programs one error from another.
type ErrorCode string

// The error codes, with their HTTP statuses.
const (
	Invalid         ErrorCode = "invalid"          // 400
	Unauthorized    ErrorCode = "unauthorized"     // 401: no key, or an unknown or revoked one
	PaymentRequired ErrorCode = "payment_required" // 402: the balance is too low, or a deposit has no payment
	PaymentRefused  ErrorCode = "payment_refused"  // 402: no money moved
	Forbidden       ErrorCode = "forbidden"        // 403
	BadCode         ErrorCode = "bad_code"         // 403: unknown, used, revoked or expired
	NotFound        ErrorCode = "not_found"        // 404: also for what the caller may not know of
	NoWorkspace     ErrorCode = "no_workspace"     // 404: unknown, or not the caller's
	NoPayments      ErrorCode = "no_payments"      // 404: the gateway takes none
	WrongMethod     ErrorCode = "wrong_method"     // 405
	TooSlow         ErrorCode = "too_slow"         // 408: the body stalled; send it again
	Ambiguous       ErrorCode = "ambiguous"        // 409: an id prefix fits several
	Conflict        ErrorCode = "conflict"         // 409: a name is taken, or a revision is behind
	AlreadyBound    ErrorCode = "already_bound"    // 409: it needs allow_rebind
	Rebound         ErrorCode = "rebound"          // 409: the repo has left this workspace
	Deleted         ErrorCode = "deleted"          // 410: the item was deleted, and stays so
	TooLarge        ErrorCode = "too_large"        // 413
	UpgradeRequired ErrorCode = "upgrade_required" // 426: client or gateway is too old
	RateLimited     ErrorCode = "rate_limited"     // 429
	Internal        ErrorCode = "internal"         // 500
	FacilitatorDown ErrorCode = "facilitator_down" // 503: no money moved
	PaymentPending  ErrorCode = "payment_pending"  // 503: money may have moved; send the same payment again
	Unavailable     ErrorCode = "unavailable"      // 503: the database is away or busy; the write may have been made
)
