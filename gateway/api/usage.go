package api

import (
	"time"

	"github.com/memo/memo/workspace"
)

// Serving is the body of POST W/servings: the items that one lens held. The task
// itself is not sent.
type Serving struct {
	Session string       `json:"session,omitempty"`
	Agent   string       `json:"agent,omitempty"`
	Items   []ServedItem `json:"items"`
}

// ServedItem is one entry of a lens.
type ServedItem struct {
	ID     string          `json:"id"`
	State  workspace.State `json:"state"`
	OnTask bool            `json:"on_task"` // it was chosen because it matched a task
}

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
