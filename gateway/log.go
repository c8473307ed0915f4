package gateway

import (
	"crypto/rand"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
)

// requestID keeps a proxy's id if it looks like one. No key does.
func requestID(r *http.Request) string {
	const longest, letters = 64, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
	if id := r.Header.Get(protocol.RequestHeader); id != "" && len(id) <= longest && strings.Trim(id, letters) == "" {
		return id
	}
	return strings.ToLower(rand.Text()[:16])
}

// routeName is never the URL, which may hold what a user typed.
func (c *call) routeName() string {
	if c.route == nil {
		return "none"
	}
	return c.route.Method + " " + c.route.Path
}

// logCall names a refusal's code and not its words, for the same reason.
func (g *Gateway) logCall(c *call, status int, took time.Duration, err error) {
	level := slog.LevelInfo
	attrs := []slog.Attr{
		slog.String("request_id", c.id), slog.String("route", c.routeName()), slog.Int("status", status),
		slog.Float64("ms", float64(took.Microseconds())/1000), slog.String("from", g.address(c.request).String()),
	}
	if c.route != nil && isProbe(c.route.Path) {
		level = slog.LevelDebug
	}
	if c.caller != nil {
		attrs = append(attrs, slog.String("member", c.caller.Member.ID), slog.String("key_id", c.caller.Key.ID))
		if c.caller.Role != "" {
			attrs = append(attrs, slog.String("workspace", c.params.Get("workspace")))
		}
	}
	if err != nil {
		attrs = append(attrs, slog.String("code", string(refusal.Of(err).Code)))
	}
	if status >= http.StatusInternalServerError {
		level, attrs = slog.LevelError, append(attrs, slog.Any("error", err))
	}
	g.log.LogAttrs(c.ctx, level, "request", attrs...)
}
