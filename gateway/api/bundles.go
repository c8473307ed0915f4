package api

import (
	"time"

	"github.com/memo/memo/workspace"
)

// NewBundle is the body of POST W/bundles, which freezes the workspace's shared
// items and answers with the [Bundle].
type NewBundle struct {
	Filter  workspace.Filter `json:"filter,omitzero"`
	Publish bool             `json:"publish,omitempty"`
	DryRun  bool             `json:"dry_run,omitempty"` // answer, and store nothing
}

// BundleInfo describes a bundle. GET /v1/bundles lists those of the caller's
// workspaces, and DELETE /v1/bundles/{bundle} withdraws one.
type BundleInfo struct {
	ID        string    `json:"id"`
	Workspace string    `json:"workspace"` // the source
	Repo      string    `json:"repo"`
	Author    string    `json:"author"`
	Created   time.Time `json:"created"`
	Published bool      `json:"published"`
	Count     int       `json:"items"`
}

// Bundle answers GET /v1/bundles/{bundle}.
type Bundle struct {
	BundleInfo
	Contents []workspace.Item `json:"contents"`
}

// Import is the body of POST W/imports, which stores items in one transaction
// and answers with [Imported]. Unlike [NewItems] it keeps their stamps and what
// people decided, though a guest's lose their confirmations. An item whose id or
// text is already there is skipped, unless it is a later form of one that has not
// changed here since.
type Import struct {
	Items []workspace.Item `json:"items"`
	// Source is the workspace that a bundle came from, which may not import it.
	Source string `json:"source,omitempty"`
	// History holds the items' earlier events, by id.
	History map[string][]Event `json:"history,omitempty"`
}

// Imported counts what an [Import] did.
type Imported struct {
	Added   []string `json:"added"`             // ids
	Updated []string `json:"updated,omitempty"` // likewise
	Skipped int      `json:"skipped"`
	Kept    []Kept   `json:"kept,omitempty"` // those skipped that differ from the import's
}

// Kept is an item that an [Import] left as it was.
type Kept struct {
	ID     string `json:"id"`
	Reason string `json:"reason"`
}

// Recovery is the body of POST W/recoveries, which answers with [Recovered]. A
// client that sees a new epoch sends what its copy had and the gateway lacks. An
// item is added, or merged by [workspace.Item.Merged], and a text that gives way goes
// to the history. What the caller may not change is skipped.
type Recovery struct {
	Items   []workspace.Item `json:"items"`
	Deleted []string         `json:"deleted"` // ids
}

// Recovered counts what a [Recovery] changed.
type Recovered struct {
	Items   int `json:"items"`
	Deleted int `json:"deleted"`
}

// Archived is an entry of GET W/archive, which lists every item that the caller
// may read, oldest first, with its history.
type Archived struct {
	Item    workspace.Item `json:"item"`
	History []Event        `json:"history"`
}
