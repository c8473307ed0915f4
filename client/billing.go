package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/gatewayurl"
)

// Balance returns what the account has left, if it is metered.
func (c *Client) Balance(ctx context.Context) (*api.Balance, error) {
	return call[api.Balance](ctx, c.conn, http.MethodGet, "/v1/balance", nil)
}

// Ledger returns the account's deposits and charges, newest first: up to limit of
// them, or all if it is zero.
func (c *Client) Ledger(ctx context.Context, limit int) ([]api.LedgerEntry, error) {
	const maxPage = 1000
	entries := []api.LedgerEntry{}
	for cursor := ""; ; {
		size := maxPage
		if limit > 0 {
			size = min(size, limit-len(entries))
		}
		var page api.Page[api.LedgerEntry]
		if err := c.conn.Get(ctx, fmt.Sprintf("/v1/ledger?limit=%d&cursor=%s", size, url.QueryEscape(cursor)), &page); err != nil {
			return nil, err
		}
		if entries, cursor = append(entries, page.Items...), page.Next; cursor == "" || limit > 0 && len(entries) >= limit {
			return entries, nil
		}
	}
}

// Prices returns a gateway's terms, and needs no key. With no URL it asks the
// gateway that [Connect] would.
func Prices(ctx context.Context, opts Options, gatewayURL string) (terms *api.Terms, err error) {
	c, err := open(opts, func(s *session) error {
		named, err := s.envGateway()
		if gatewayURL != "" {
			named, err = gatewayurl.Normalize(gatewayURL)
		}
		if err != nil {
			return err
		}
		clone, _ := s.recorded()
		if s.useUsualGateway(named, clone); s.place.Gateway == LocalGateway {
			return errors.New("the embedded gateway is free; name another with --gateway URL")
		}
		s.insists = true
		s.conn = s.remote(s.place.Gateway)
		return nil
	})
	if err != nil {
		return nil, err
	}
	defer func() { _ = c.Close() }()
	return call[api.Terms](ctx, c.conn, http.MethodGet, "/v1/prices", nil)
}
