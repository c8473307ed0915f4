package protocol

import (
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

// Search is the body of POST W/search, which answers with [Hits]. The query is
// plain text. Rejected items are never found.
type Search struct {
	Query string `json:"query"`
	// Near weighs, from 0 to 1, the paths and path#symbols whose items should be
	// found whatever their words.
	Near   map[string]float64 `json:"near,omitempty"`
	Filter workspace.Filter   `json:"filter,omitzero"`
	Limit  int                `json:"limit,omitempty"`
	Offset int                `json:"offset,omitempty"`
	// Operation is a random id. With it, retries and further pages cost nothing more.
	Operation string `json:"operation,omitempty"`
}

// Hits are search results, best first.
type Hits struct {
	Hits []Hit `json:"hits"`
	More bool  `json:"more"`
	// KeywordsOnly is set when the gateway has an embeddings endpoint and had to
	// answer without it.
	KeywordsOnly bool `json:"keywords_only,omitempty"`
}

// Hit is an item with its score.
type Hit struct {
	Item  workspace.Item `json:"item"`
	Score float64        `json:"score"`
	Parts rank.Parts     `json:"parts"`
}

// Gather is the body of POST W/candidates, which answers with [Candidates].
type Gather struct {
	Task      string             `json:"task"`
	Near      map[string]float64 `json:"near,omitempty"` // as in [Search]
	Matches   int                `json:"matches,omitempty"`
	Standing  int                `json:"standing,omitempty"`  // the newest of each standing type
	Recent    int                `json:"recent,omitempty"`    // the newest of the other notes
	Operation string             `json:"operation,omitempty"` // as in [Search]
	// With no task, items also match by citing Central places, weighed as in Near, and
	// with Used by how often they were served for a task.
	Central map[string]float64 `json:"central,omitempty"`
	Used    bool               `json:"used,omitempty"`
}

// Candidates are the items that a reader checks and packs into a lens. Those
// that match nothing score zero. With standing items come the caller's
// preferences from their other workspaces.
type Candidates struct {
	Hits   []Hit `json:"hits"`
	Unsent int   `json:"unsent"` // how many more there were
	Empty  bool  `json:"empty"`  // the caller can read no note in this workspace
}

// Preferences answers GET /v1/preferences with the caller's own, from all their
// workspaces, newest first.
type Preferences struct {
	Preferences []Preference `json:"preferences"`
}

// Preference is an item with the workspace that keeps it.
type Preference struct {
	Item      workspace.Item `json:"item"`
	Workspace string         `json:"workspace"`
}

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
