package client

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/client/internal/match"
	"github.com/memo/memo/gateway/api"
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
	defer v.close()
	limit := cmp.Or(max(selection.Limit, 0), defaultSearchLimit)
	// Only the reader knows the states, so it asks for spares, and again if a
	// filter on them leaves too few.
	request := api.Search{Query: cleanQuery(query), Filter: selection.Filter, Limit: 2 * min(limit, maxPage/2), Operation: workspace.NewID()}
	if rank.NamesCode(request.Query) {
		request.Near = c.near(v, request.Query, nil)
	}
	matches, seen := []Match{}, map[string]bool{}
	for more := true; more && len(matches) < limit; {
		page, err := c.hits(v, request)
		if err != nil {
			return nil, err
		}
		if page.KeywordsOnly {
			c.link.NoticeOnce("the embeddings endpoint did not answer, so this search went by keywords alone")
		}
		for i := range page.Hits {
			if m := v.match(&page.Hits[i]); selection.hasState(m.State) && !seen[m.ID] {
				matches, seen[m.ID] = append(matches, m), true
			}
		}
		more, request.Offset, request.Limit = page.More, request.Offset+request.Limit, maxPage
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	matches = matches[:min(len(matches), limit)]
	for i := 0; i < len(matches) && !selection.Brief; i++ {
		matches[i].Change = v.change(&matches[i].Reading)
	}
	return matches, nil
}

// Similar returns the stored items that best match a text, unchecked. It reads only
// what this machine has, so the text is sent nowhere.
func (c *Client) Similar(ctx context.Context, text string, limit int) ([]workspace.Item, error) {
	if c.conn.Workspace == "" {
		return nil, join.NotJoined()
	}
	each := func(visit func(*workspace.Item) bool) error { return c.replica.ReadLocal(ctx).Each(ctx, visit) }
	found, err := match.Search(match.Source{Each: each}, api.Search{Query: cleanQuery(text), Limit: limit}, time.Now())
	items := make([]workspace.Item, len(found.Hits))
	for i := range found.Hits {
		items[i] = found.Hits[i].Item
	}
	return items, err
}

// match checks a hit, and weighs it by its state here.
func (v *view) match(hit *api.Hit) Match {
	m := Match{Reading: v.read(&hit.Item), Parts: hit.Parts}
	m.Parts.State = rank.StateWeight(m.State)
	m.Score = m.Parts.Score()
	return m
}
