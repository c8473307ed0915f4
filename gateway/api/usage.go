package api

import (
	"time"
)

// UsageSummary answers GET /v1/usage/summary: the output tokens that reuse is
// estimated to have saved the caller, over all their workspaces. Sessions are
// paged as a [Page] is.
type UsageSummary struct {
	SavedTokens int64           `json:"saved_tokens"`
	Reuses      int64           `json:"reuses"`
	BalanceUSD  *float64        `json:"balance_usd"` // nil for an unmetered account
	BalanceLow  bool            `json:"balance_low,omitempty"`
	Sessions    []SessionSaving `json:"sessions"`
	Next        string          `json:"next,omitempty"`
}

// SessionSaving is one session's share of a [UsageSummary].
type SessionSaving struct {
	Session     string    `json:"session"`
	SavedTokens int64     `json:"saved_tokens"`
	Last        time.Time `json:"last"`
}
