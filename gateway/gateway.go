// Package gateway is memo's service: one [http.Handler] that keeps workspaces,
// their items and their code graphs. The same handler is called in process by
// someone who works alone, and served to a team. Its wire types are in package
// [api].
//
// This package is not for users, who run `memo gateway serve` or import package
// client. It is exported for memo's other folders, and may change in any release.
//
// A request goes from [Gateway.ServeHTTP] through the table in routes.go and the
// checks in access.go to one method of the store, which holds the rules.
package gateway

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/memo/memo/gateway/internal/body"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/metrics"
	"github.com/memo/memo/gateway/internal/payments"
	"github.com/memo/memo/gateway/internal/rate"
	"github.com/memo/memo/gateway/internal/store"
)

// Gateway serves the HTTP API. It is safe for concurrent use, and any number of
// processes may open the same database.
type Gateway struct {
	store    *store.Store
	log      *slog.Logger
	routes   []*route
	proxies  []netip.Prefix
	bodies   *body.Decoder
	payments *payments.Service // nil without payments
	meter    metrics.Meter
	portal   func() http.Handler // made when a browser first asks
	advise   func(error) string  // may be nil
	retired  atomic.Bool

	keyRate, keylessRate *rate.Limiter
}

// Open opens a gateway. It takes no write lock on a database that is current.
func Open(ctx context.Context, options Options) (*Gateway, error) {
	embedder, err := options.Embeddings.client()
	if err != nil {
		return nil, err
	}
	service, err := payments.New(options.Payments)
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
	if err := s.Refusal(); err != nil && options.Served {
		_ = s.Close()
		return nil, fmt.Errorf("%w; serve a database in a folder that you may write to", err)
	}
	g := &Gateway{store: s, log: cmp.Or(options.Logger, slog.New(slog.DiscardHandler)), proxies: options.TrustedProxies, bodies: body.NewDecoder(), payments: service, advise: options.Advise}
	if service != nil {
		service.Store, service.Log, s.Tariff = s, g.log, service.Tariff()
	}
	g.limitRates(options.RateLimit)
	g.routes, g.portal = append(g.routeTable(), g.portalRoutes()...), sync.OnceValue(g.newPortal)
	return g, nil
}

// Close closes the database, once requests under way have finished with it.
func (g *Gateway) Close() error { return g.store.Close() }

// RenameLocal names the one member of an embedded gateway, and reports whether that
// changed their name.
func (g *Gateway) RenameLocal(ctx context.Context, name string) (bool, error) {
	return g.store.RenameLocal(ctx, name)
}

// LocalKey returns a new key for the one member of an embedded gateway. The
// first call makes that member, with this name.
func (g *Gateway) LocalKey(ctx context.Context, memberName string) (string, error) {
	return g.store.LocalKey(ctx, memberName)
}
