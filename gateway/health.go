package gateway

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
)

const (
	healthPath   = "/healthz"
	readyPath    = "/readyz"
	readyTimeout = 2 * time.Second
)

func isProbe(path string) bool { return path == healthPath || path == readyPath }

// health leaves the database alone: restarting a gateway would not mend that.
func health(*call) (api.Health, error) { return api.Health{Status: "ok", Protocol: api.Protocol}, nil }

// Retire makes the gateway say that it is not ready, so that a load balancer
// turns to the others. It goes on answering.
func (g *Gateway) Retire() { g.retired.Store(true) }

func (g *Gateway) ready(c *call) (api.Health, error) {
	notReady := func(cause string) error {
		return &api.Error{Code: api.Unavailable, Message: cause, Hint: "use another gateway", RetryAfter: 1}
	}
	if g.retired.Load() {
		return api.Health{}, notReady("the gateway is stopping")
	}
	ctx, cancel := context.WithTimeout(c.ctx, readyTimeout)
	defer cancel()
	switch err := g.store.Check(ctx); {
	case errors.Is(err, database.ErrNewerSchema):
		return api.Health{}, notReady("a newer memo has migrated the database")
	case err != nil:
		return api.Health{}, fmt.Errorf("%w: %w", notReady("the database does not answer"), err)
	}
	return health(c)
}
