package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

const (
	smallItems            = 1000
	fewOthers, otherItems = 20, 50
)

// A team is the agents of the busy workspace, and one of the small one.
type team struct {
	busy  []agent
	small agent
}

func busyNotes(count int) []workspace.Item { return notes(newAuthor(0), count) }

func notes(a author, count int) []workspace.Item {
	items := make([]workspace.Item, count)
	for i := range items {
		items[i] = a.note(fmt.Sprint("earlier ", i/10))
	}
	return items
}

// seed fills the SQLite stores through the API.
func (b *bench) seed(ctx context.Context, s stores) (t team, err error) {
	g, err := gateway.Open(ctx, gateway.Options{DB: s.full})
	if err != nil {
		return t, err
	}
	defer g.Close()
	server := httptest.NewServer(g)
	defer server.Close()
	seeds := 0
	join := func(account string, items []workspace.Item) (a agent) {
		seeds++
		a = agent{author: newAuthor(seeds), client: server.Client(), url: server.URL, repo: "example.com/acme/" + account, session: fmt.Sprint("session ", seeds)}
		if err == nil {
			err = a.join(ctx, g, account, items)
		}
		return a
	}
	t.small = join("small", notes(newAuthor(-1), smallItems))
	for i := range 10 * fewOthers {
		if i == fewOthers && err == nil {
			err = g.Backup(ctx, s.few)
		}
		join(fmt.Sprint("other", i), notes(newAuthor(-2-i), otherItems))
	}
	for t.busy = []agent{join("busy", busyNotes(b.items))}; len(t.busy) < b.agents; {
		t.busy = append(t.busy, join("busy", nil))
	}
	return t, err
}

// join makes the agent a new member of an account, and writes the items.
func (a *agent) join(ctx context.Context, g *gateway.Gateway, account string, items []workspace.Item) error {
	code, err := g.Invite(ctx, account, api.NewCode{Name: a.session})
	if err != nil {
		return err
	}
	var me api.Me
	if err := a.call(ctx, http.MethodPost, "/v1/invites/redeem", api.Redeem{Code: code.Secret}, &me); err != nil {
		return err
	}
	var binding api.Binding
	a.key = me.Key.Secret
	if err := a.call(ctx, http.MethodPost, "/v1/bindings", api.Bind{Repo: a.repo}, &binding); err != nil {
		return err
	}
	a.workspace = binding.Workspace
	for batch := range slices.Chunk(items, api.MaxBatch) {
		if err := a.call(ctx, http.MethodPost, "items", api.NewItems{Items: batch}, nil); err != nil {
			return err
		}
	}
	return nil
}

func move(ctx context.Context, from, to string) error {
	g, err := gateway.Open(ctx, gateway.Options{DB: to})
	if err != nil {
		return err
	}
	defer g.Close()
	return g.Restore(ctx, from, false)
}
