// Package api holds the wire types of the gateway's HTTP API. Each request type
// names its route; W stands for /v1/workspaces/{workspace}.
//
// The types that package client takes or returns are for users, as is the JSON of
// them all. Structs gain fields and errors gain codes, so name the fields in a
// literal, and ignore what you do not know in an answer. The functions and methods
// that hold rules are for memo's other folders.
package api

import (
	"errors"

	"github.com/memo/memo/internal/problem"
)

// Protocol is the version of the API that this build speaks.
const Protocol = 1

// Request headers. A key travels as "Authorization: Bearer KEY".
const (
	// ProtocolHeader carries the client's Protocol. Without it the gateway
	// assumes its own.
	ProtocolHeader = "Memo-Protocol"
	// RepoHeader carries the URL-escaped key of the repo that the caller works
	// in. The gateway stamps new items with it, and refuses writes to a
	// workspace that the repo has left.
	RepoHeader = "Memo-Repo"
	// RequestHeader carries the id that the log and the audit log give a request.
	// It is on every answer, and a proxy may choose it.
	RequestHeader = "X-Request-Id"
)

// MaxBatch is the most facts, fact keys to fetch, or new items in one call.
const MaxBatch = 3000

// Health answers GET /healthz, and GET /readyz while the gateway can serve.
type Health struct {
	Status   string `json:"status"`
	Protocol int    `json:"protocol"`
}

// Page is one page of a list. Pass Next as the query parameter "cursor" for the
// following page, and "limit" to size it.
type Page[T any] struct {
	Items []T    `json:"items"`
	Next  string `json:"next,omitempty"`
}

// Empty answers a call that has nothing to say.
type Empty struct{}

// ErrorBody is the body of every response with a status of 400 or more.
type ErrorBody struct {
	Error *Error `json:"error"`
}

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
