package client

import (
	"strings"
	"time"

	"github.com/memo/memo/client/internal/match"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/spell"
)

// maxTaskBytes cuts a pasted log: its start says what it is about.
const maxTaskBytes = 16 << 10

// cleanQuery keeps secrets in a task from leaving the machine.
func cleanQuery(text string) string {
	return spell.HeadBytes(strings.ToValidUTF8(redact.Text(strings.TrimSpace(text)), ""), maxTaskBytes)
}

// ask posts a query to the gateway, and reports false if the copy must answer it:
// the gateway is away, or lacks changes that wait in the outbox.
func (s *session) ask(v *view, route string, in, out any) (answered bool, err error) {
	if v.offline != nil || s.local.HasOverlay(v.ctx) {
		return false, nil
	}
	if err = s.conn.Post(v.ctx, s.path(route), in, out); s.isAway(err) {
		s.goOffline(v, err)
		return false, nil
	}
	if s.opts.CarryOn && remote.Is(err, api.PaymentRequired) {
		s.noticeOnce(err.Error())
		return false, nil
	}
	return true, err
}

func (s *session) candidates(v *view, g api.Gather) (found api.Candidates, err error) {
	if answered, err := s.ask(v, "/candidates", g, &found); answered {
		return found, err
	}
	return match.Gather(v.each, g, time.Now())
}

func (s *session) hits(v *view, q api.Search) (found api.Hits, err error) {
	if answered, err := s.ask(v, "/search", q, &found); answered {
		return found, err
	}
	return match.Search(v.each, q, time.Now())
}
