package client

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

const defaultSearchLimit = 10

// Match is a search result with the parts of its score.
type Match struct {
	workspace.Reading
	Score float64    `json:"score"`
	Parts rank.Parts `json:"parts"`
}

// Search returns the selected items that best match a plain-text query: ten, if
// the selection has no limit.
func (c *Client) Search(ctx context.Context, query string, selection Selection) ([]workspace.Reading, error) {
	matches, err := c.Explain(ctx, query, selection)
	if err != nil {
		return nil, err
	}
	readings := make([]workspace.Reading, len(matches))
	for i := range matches {
		readings[i] = matches[i].Reading
	}
	return readings, nil
}

// Explain is [Client.Search] with each result's score.
func (c *Client) Explain(ctx context.Context, query string, selection Selection) ([]Match, error) {
	const maxPage = 1000
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	limit := cmp.Or(max(selection.Limit, 0), defaultSearchLimit)
	// Only the reader knows the states, which weigh the scores, so it takes spares.
	spares := min(limit, maxPage/2)
	request := protocol.Search{Query: cleanQuery(query), Filter: selection.Filter, Limit: 2 * spares, Operation: workspace.NewID()}
	if rank.NamesCode(request.Query) {
		request.Near = v.Near(request.Query, nil)
	}
	matches, seen := []Match{}, map[string]bool{}
	err = v.Notes.EachHit(request, func(hit *protocol.Hit) bool {
		if m := match(v, hit); selection.hasState(m.State) && !seen[m.ID] && dropReads(&m.Item) {
			matches, seen[m.ID] = append(matches, m), true
		}
		return len(matches)-limit < spares
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	matches = matches[:min(len(matches), limit)]
	for i := 0; i < len(matches) && !selection.Brief; i++ {
		matches[i].Change = v.ShortDiff(&matches[i].Reading)
	}
	return matches, nil
}

// Similar returns the stored items that best match a text, unchecked. It reads only
// what this machine has, so the text is sent nowhere.
func (c *Client) Similar(ctx context.Context, text string, limit int) ([]workspace.Item, error) {
	if c.conn.Workspace == "" {
		return nil, join.NotJoined()
	}
	var items []workspace.Item
	err := c.replica.ReadLocal(ctx).Search(ctx, protocol.Search{Query: cleanQuery(text), Limit: limit}, nil, func(hit *protocol.Hit) bool {
		if len(items) < limit {
			items = append(items, hit.Item)
		}
		return len(items) < limit
	})
	return items, err
}

// match checks a hit, and weighs it by its state here.
func match(v *view.View, hit *protocol.Hit) Match {
	m := Match{Reading: v.Read(&hit.Item), Parts: hit.Parts}
	m.Parts.State = rank.StateWeight(m.State)
	if m.IsUnderWayElsewhere() { // which is just where it should hold
		m.Parts.State = rank.StateWeight(workspace.Verified)
	}
	m.Score = m.Parts.Score()
	return m
}

// cleanQuery keeps secrets in a task from leaving the machine. It cuts a pasted log,
// whose start says what it is about.
func cleanQuery(text string) string {
	const maxBytes = 16 << 10
	return textfmt.HeadBytes(strings.ToValidUTF8(redact.Text(strings.TrimSpace(text)), ""), maxBytes)
}
