package api

import "github.com/memo/memo/workspace"

// Search is the body of POST W/search, which answers with [Hits]. The query is
// plain text. Rejected items are never found.
type Search struct {
	Query  string           `json:"query"`
	Filter workspace.Filter `json:"filter,omitzero"`
	Limit  int              `json:"limit,omitempty"`
	Offset int              `json:"offset,omitempty"`
}

// Hits are search results, best first.
type Hits struct {
	Hits []Hit `json:"hits"`
	More bool  `json:"more"`
}

// Hit is an item with its score.
type Hit struct {
	Item  workspace.Item `json:"item"`
	Score float64        `json:"score"`
}
