package main

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"slices"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
)

// servers are those of one kind of database.
type servers struct{ bare, few, first, second *process.Server }

// results are those of one kind of database.
type results struct {
	kind                 string
	bare, note, lens     tally    // one agent, in the busy workspace
	smallNote, smallLens [2]tally // one agent in the small one, beside few others and many
	crowdBare            tally    // all agents
	crowd                [2]tally // all agents, with one gateway and two
	peakMemory           int64
}

func (b *bench) measure(ctx context.Context, kind string, s stores, t team) *results {
	self := must.Get(os.Executable())
	serve := []string{setup.Memo, "gateway", "serve", "--listen", "127.0.0.1:0", "--db"}
	var started []*process.Server
	for _, command := range [][]string{{self, "-memo", setup.Memo, "-cache", setup.Cache, "-bare", s.bare}, append(serve, s.few), append(serve, s.full), append(serve, s.full)} {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Env = []string{"HOME=" + b.dir}
		one := must.Get(process.Serve(cmd))
		defer one.Stop()
		started = append(started, one)
	}
	up, r := servers{started[0], started[1], started[2], started[3]}, &results{kind: kind}
	t.busy = slices.Clone(t.busy) // with no place in the other database's feed
	b.alone(ctx, r, up, t)
	b.together(ctx, r, up, t.busy)
	r.peakMemory = peakMemory(up.first)
	return r
}

// alone takes turns between its rows, so that noise falls on all of them.
func (b *bench) alone(ctx context.Context, r *results, up servers, t team) {
	const turns = 4
	rows := []struct {
		tally  *tally
		server *process.Server
		agent  agent
		step   step
	}{
		{&r.bare, up.bare, t.busy[0], bareStep},
		{&r.note, up.first, t.busy[0], noteStep},
		{&r.lens, up.first, t.busy[0], lensStep},
		{&r.smallLens[0], up.few, t.small, lensStep},
		{&r.smallLens[1], up.first, t.small, lensStep},
		{&r.smallNote[0], up.few, t.small, noteStep},
		{&r.smallNote[1], up.first, t.small, noteStep},
	}
	for range turns {
		for _, row := range rows {
			must.Do(b.drive(ctx, row.tally, []*process.Server{row.server}, []agent{row.agent}, b.span/(4*turns), row.step))
		}
	}
}

// together fails if any call does, or if a note is missing afterwards.
func (b *bench) together(ctx context.Context, r *results, up servers, agents []agent) {
	must.Do(b.drive(ctx, &r.crowdBare, []*process.Server{up.bare}, agents, b.span, bareStep))
	for i := range r.crowd {
		want := must.Get(catchUp(ctx, up.first, agents))
		must.Do(b.drive(ctx, &r.crowd[i], []*process.Server{up.first, up.second}[:i+1], agents, b.span, lensStep, noteStep, feedStep))
		for i := range agents {
			want += agents[i].written
		}
		got := must.Get(agents[0].countItems(ctx))
		must.Hold(got == want, "the workspace has %d items, and should have %d", got, want)
	}
}

// catchUp gives every agent a copy that is current, and counts the items. No item
// was changed or deleted, so their count is the feed's last number.
func catchUp(ctx context.Context, s *process.Server, agents []agent) (items int, err error) {
	agents[0].url = s.URL
	items, err = agents[0].countItems(ctx)
	for i := 0; err == nil && i < len(agents); i++ {
		a := &agents[i]
		a.url, a.written = s.URL, 0
		err = a.call(ctx, http.MethodGet, "changes?limit=1", nil, &a.feed)
		a.feed.Seq = int64(items)
	}
	return items, err
}
