package api

import "time"

// AuditQuery selects the latest entries of the audit log. Its zero value takes all.
type AuditQuery struct {
	Account string
	Since   time.Time
	Limit   int
}

// Holding names what an operator exports or erases: an account by its name, or
// else one workspace by its id.
type Holding struct {
	Account, Workspace string
}

// Erased counts what an erasure removes.
type Erased struct {
	Members    int   `json:"members"`
	Workspaces int   `json:"workspaces"`
	Items      int   `json:"items"`
	Balance    int64 `json:"balance_micro_usd,omitempty"` // that was not spent
}
