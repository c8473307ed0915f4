package api

import "time"

// AuditEntry is a line of the audit log. It never has a secret or an item's text.
type AuditEntry struct {
	Time      time.Time `json:"time"`
	Account   string    `json:"account,omitempty"` // the one that owns what changed
	Workspace string    `json:"workspace,omitempty"`
	Actor     string    `json:"actor,omitempty"` // a member's name; empty for the operator
	ActorID   string    `json:"actor_id,omitempty"`
	Key       string    `json:"key_id,omitempty"` // the actor's
	Action    string    `json:"action"`           // such as "key.revoked"
	Subject   string    `json:"subject,omitempty"`
	Request   string    `json:"request_id,omitempty"`
}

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
