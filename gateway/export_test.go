package gateway

import (
	"context"
	"net/http"
	"time"
)

// SetClock replaces the gateway's clock.
func (g *Gateway) SetClock(now func() time.Time) { g.store.Now = now }

// Routes lists every route as "METHOD PATH".
func (g *Gateway) Routes() []string {
	names := make([]string, len(g.routes))
	for i, r := range g.routes {
		names[i] = r.Method + " " + r.Path
	}
	return names
}

// SetPatience shortens the wait for a slow body, and for room for a large one.
func (g *Gateway) SetPatience(d time.Duration) { g.bodies.Patience = d }

// Reconcile looks once at the deposits that are due, as Work does.
func (g *Gateway) Reconcile(ctx context.Context) error { return g.payments.Reconcile(ctx) }

// FromPortal makes a request reach the routes that only the portal may call.
func FromPortal(r *http.Request) *http.Request {
	return r.WithContext(context.WithValue(r.Context(), sessionKey{}, ""))
}
