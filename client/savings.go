package client

import (
	"context"
	"fmt"
	"net/url"

	"github.com/memo/memo/gateway/api"
)

// Savings is the answer of [Client.Savings].
type Savings = api.UsageSummary

// Savings returns the gateway's estimate of what reuse has saved the member, with
// the shares of their latest sessions: up to limit of them, or all if it is zero.
func (c *Client) Savings(ctx context.Context, limit int) (*Savings, error) {
	route := "/v1/usage/summary"
	if limit > 0 {
		route += fmt.Sprintf("?limit=%d", limit)
	}
	var summary api.UsageSummary
	err := c.conn.Get(ctx, route, &summary)
	for err == nil && limit <= 0 && summary.Next != "" {
		var page api.UsageSummary
		err = c.conn.Get(ctx, route+"?cursor="+url.QueryEscape(summary.Next), &page)
		summary.Sessions, summary.Next = append(summary.Sessions, page.Sessions...), page.Next
	}
	return &summary, err
}
