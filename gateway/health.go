package gateway

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
)

const (
	healthPath   = "/healthz"
	readyPath    = "/readyz"
	readyTimeout = 2 * time.Second
)

func isProbe(path string) bool { return path == healthPath || path == readyPath }

// health leaves the database alone: restarting a gateway would not mend that.
func health(*call) (protocol.Health, error) {
	return protocol.Health{Status: "ok", Protocol: protocol.Protocol}, nil
}

// Retire makes the gateway say that it is not ready, so that a load balancer
// turns to the others. It goes on answering.
func (g *Gateway) Retire() { g.retired.Store(true) }

func (g *Gateway) ready(c *call) (protocol.Health, error) {
	notReady := func(cause string) error {
		return &api.Error{Code: api.Unavailable, Message: cause, Hint: "use another gateway", RetryAfter: 1}
	}
	if g.retired.Load() {
		return protocol.Health{}, notReady("the gateway is stopping")
	}
	ctx, cancel := context.WithTimeout(c.ctx, readyTimeout)
	defer cancel()
	switch err := g.store.Check(ctx); {
	case errors.Is(err, database.ErrNewerSchema):
		return protocol.Health{}, notReady("a newer memo has migrated the database")
	case err != nil:
		return protocol.Health{}, fmt.Errorf("%w: %w", notReady("the database does not answer"), err)
	}
	if err := g.store.CheckWrites(ctx); err != nil {
		return protocol.Health{}, fmt.Errorf("%w: %w", notReady(refusal.Of(err).Message), err)
	}
	return health(c)
}

// Metrics returns a handler for Prometheus to scrape. It asks for no key, so it
// belongs on a port of its own. It tells nothing of any account.
func (g *Gateway) Metrics() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		page, load := g.meter.Page(), g.store.Load()
		page.Gauge("memo_large_bodies_in_flight", "Large uploads under way.", g.bodies.Large())
		page.Gauge("memo_db_transactions", "Transactions that are running, or waiting for a connection or a lock.", load.Transactions)
		page.Gauge("memo_db_queued_writes", "Writes in line behind another of this gateway.", load.Queued)
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = page.WriteTo(w) // a scraper that has gone cannot be told
	})
}
