package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"slices"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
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

// seed fills the SQLite stores through the API of the older binary, if there is one,
// since only its databases open in both.
func (b *bench) seed(ctx context.Context, s stores) (t team) {
	memo := cmp.Or(b.before, setup.Memo)
	server := b.serve(memo, s.full, "--rate-limit", "0")
	defer server.Stop()
	seeds := 0
	join := func(account string, items []workspace.Item) (a agent) {
		seeds++
		a = agent{author: newAuthor(seeds), client: http.DefaultClient, url: server.URL, repo: "example.com/acme/" + account, session: fmt.Sprint("session ", seeds)}
		a.join(ctx, must.Lines[api.Code](b.operate(memo, "invite", s.full, "--account", account, "--json"))[0], items)
		return a
	}
	t.small = join("small", notes(newAuthor(-1), smallItems))
	for i := range 10 * fewOthers {
		if i == fewOthers {
			b.operate(memo, "backup", s.full, s.few)
		}
		join(fmt.Sprint("other", i), notes(newAuthor(-2-i), otherItems))
	}
	for t.busy = []agent{join("busy", busyNotes(b.items))}; len(t.busy) < b.agents; {
		t.busy = append(t.busy, join("busy", nil))
	}
	return t
}

// join makes the agent a new member of an account, and writes the items.
func (a *agent) join(ctx context.Context, code api.Code, items []workspace.Item) {
	var me api.Me
	a.call(ctx, http.MethodPost, "/v1/invites/redeem", protocol.Redeem{Code: code.Secret, Name: a.session}, &me)
	a.key = me.Key.Secret
	var binding protocol.Binding
	a.call(ctx, http.MethodPost, "/v1/bindings", protocol.Bind{Repo: a.repo}, &binding)
	a.workspace = binding.Workspace
	for batch := range slices.Chunk(items, protocol.MaxBatch) {
		a.call(ctx, http.MethodPost, "items", protocol.NewItems{Items: batch}, nil)
	}
}

// command runs a program with none of this machine's settings.
func (b *bench) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"HOME=" + b.dir}
	return cmd
}

func (b *bench) operate(memo, verb, db string, args ...string) string {
	return must.Get(process.Output(b.command(memo, append([]string{"gateway", verb, "--db", db}, args...)...)))
}

func (b *bench) serve(memo, db string, args ...string) *process.Server {
	return process.Serve(b.command(memo, append([]string{"gateway", "serve", "--listen", "127.0.0.1:0", "--db", db}, args...)...))
}
