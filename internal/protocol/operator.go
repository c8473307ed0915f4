package protocol

import (
	"time"
)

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

// Restored says what a restore did.
type Restored struct {
	From     string    `json:"from"`
	To       string    `json:"to"`
	Replaced Replaced  `json:"replaced"`
	SetAside string    `json:"set_aside,omitempty"` // where a damaged file now is
	Carried  []Carried `json:"carried_over"`
	Check    []string  `json:"check"` // what it may have undone, and what to do about that
}

// Replaced is what the database held before a restore.
type Replaced string

// Only the same gateway's data is carried over.
const (
	ReplacedNothing Replaced = "nothing" // or nothing that could be read
	ReplacedSame    Replaced = "same_gateway"
	ReplacedOther   Replaced = "another_gateway"
)

// Carried is one kind of change that was made after a backup, and still holds.
type Carried struct {
	Kind  string   `json:"kind"`
	Count int      `json:"count"`
	Names []string `json:"names,omitempty"`
}
