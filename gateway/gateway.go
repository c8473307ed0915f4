// Package gateway is memo's service: one [http.Handler] that keeps workspaces,
// their items and their code graphs. The same handler is called in process by
// someone who works alone, and served to a team. Its wire types are in package
// [api].
package gateway

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/store"
)

// Options configure a gateway.
type Options struct {
	// DB is the path of a SQLite file, which is created if it is missing, or a
	// postgres:// URL.
	DB string
	// Logger gets a line for each request, never with a key or an item's text.
	// Nil discards them.
	Logger *slog.Logger
	// Embeddings adds semantic search, if its URL is set.
	Embeddings Embeddings
	// MustExist refuses to create the database.
	MustExist bool
	// RateLimit is the most requests that a key may make in a minute, across all
	// the database's gateways. Zero is no limit.
	RateLimit int
	// TrustedProxies are believed when X-Forwarded-For says who called them.
	TrustedProxies []netip.Prefix
	// Payments are off if it is nil, and then no account is metered.
	Payments *Payments
}

// Gateway serves the HTTP API. It is safe for concurrent use, and any number of
// processes may open the same database.
type Gateway struct {
	store    *store.Store
	log      *slog.Logger
	routes   []*route
	proxies  []netip.Prefix
	patience time.Duration // with a slow body, and with the line for a large one
	large    chan struct{} // a place for each large body under way
	till     *till         // nil without payments
	rates    rates
	meter    meter
	portal   func() http.Handler // made when a browser first asks
	retired  atomic.Bool
}

// Open opens a gateway. It takes no write lock on a database that is current.
func Open(ctx context.Context, options Options) (*Gateway, error) {
	embedder, err := options.Embeddings.client()
	if err != nil {
		return nil, err
	}
	till, err := options.Payments.till()
	if err != nil {
		return nil, err
	}
	if options.MustExist {
		if err := database.CheckExists(ctx, options.DB); err != nil {
			return nil, err
		}
	}
	s, err := store.Open(ctx, options.DB, embedder)
	if err != nil {
		return nil, err
	}
	g := &Gateway{store: s, log: options.Logger, proxies: options.TrustedProxies, patience: defaultPatience, large: make(chan struct{}, largeBodies)}
	g.rates.limit, g.meter.routes = options.RateLimit, map[string]*routeMeter{}
	g.till, s.Tariff = till, till.tariff()
	if g.log == nil {
		g.log = slog.New(slog.DiscardHandler)
	}
	g.routes, g.portal = append(g.routeTable(), g.portalRoutes()...), sync.OnceValue(g.newPortal)
	return g, nil
}

// Close closes the database, once requests under way have finished with it.
func (g *Gateway) Close() error { return g.store.Close() }

// LocalKey returns a new key for the one member of an embedded gateway. The
// first call makes that member, with this name.
func (g *Gateway) LocalKey(ctx context.Context, memberName string) (string, error) {
	return g.store.LocalKey(ctx, memberName)
}
