package client

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/match"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// maxTaskBytes cuts a pasted log: its start says what it is about.
const maxTaskBytes = 16 << 10

// cleanQuery keeps secrets in a task from leaving the machine.
func cleanQuery(text string) string {
	return textfmt.HeadBytes(strings.ToValidUTF8(redact.Text(strings.TrimSpace(text)), ""), maxTaskBytes)
}

// candidates ranks on this machine whatever the gateway has not: the captures, or
// everything.
func (c *Client) candidates(v *view, g api.Gather) (found api.Candidates, err error) {
	answered, err := v.items.Ask(func(conn remote.Conn) error {
		answer, err := conn.Candidates(v.ctx, g)
		found = valueOf(answer)
		return err
	})
	if err != nil {
		return found, err
	}
	rest, err := match.Gather(v.unranked(v.items.WithCarried(), answered, found.Hits), g, time.Now())
	if !answered {
		return rest, err
	}
	return api.Candidates{Hits: append(found.Hits, rest.Hits...), Unsent: found.Unsent + rest.Unsent, Empty: found.Empty && rest.Empty}, err
}

// hits does the same for a search. A page may so have up to twice its limit.
func (c *Client) hits(v *view, q api.Search) (found api.Hits, err error) {
	answered, err := v.items.Ask(func(conn remote.Conn) error {
		answer, err := conn.Search(v.ctx, q)
		found = valueOf(answer)
		return err
	})
	if err != nil {
		return found, err
	}
	rest, err := match.Search(v.unranked(v.items.Items, answered, found.Hits), q, time.Now())
	found.Hits, found.More = append(found.Hits, rest.Hits...), found.More || rest.More
	slices.SortStableFunc(found.Hits, func(a, b api.Hit) int { return cmp.Compare(b.Score, a.Score) })
	return found, err
}

func (v *view) unranked(items local.Items, answered bool, ranked []api.Hit) match.Source {
	source := match.Source{Ranked: ranked}
	if answered {
		items = items.Captured()
		source.Unseen = func() int {
			n, _ := v.items.Copied().Len(v.ctx)
			return max(n-len(ranked), 0)
		}
	}
	source.Each = func(visit func(*workspace.Item) bool) error { return items.Each(v.ctx, visit) }
	return source
}
