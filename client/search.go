package client

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

const defaultSearchLimit = 10

// Search returns the selected items that best match a plain-text query.
func (c *Client) Search(ctx context.Context, query string, selection Selection) ([]workspace.Reading, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	if selection.Limit == 0 {
		selection.Limit = defaultSearchLimit
	}
	var found api.Hits
	if err := c.conn.Post(ctx, c.path("/search"), api.Search{Query: query, Filter: selection.Filter, Limit: selection.Limit}, &found); err != nil {
		return nil, err
	}
	readings := []workspace.Reading{}
	for _, hit := range found.Hits {
		if r := v.read(&hit.Item); selection.hasState(r.State) {
			readings = append(readings, r)
		}
	}
	return readings, nil
}
