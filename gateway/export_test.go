package gateway

import "time"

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
