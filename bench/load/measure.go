package main

import (
	"context"
	"net/http"
	"os"
	"slices"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
)

// servers are those of one kind of database.
type servers struct{ bare, few, first, second, old *process.Server }

// results are those of one kind of database.
type results struct {
	kind                 string
	bare, note, lens     tally    // one agent, in the busy workspace
	smallNote, smallLens [2]tally // one agent in the small one, beside few others and many
	crowdBare            tally    // all agents
	crowd                [2]tally // all agents, with one gateway and two
	crowdOld             tally    // all agents, with one gateway of the older binary
	peakMemory           int64
}

func (b *bench) measure(ctx context.Context, kind string, s stores, t team) *results {
	bare := b.command(must.Get(os.Executable()), "-memo", setup.Memo, "-cache", setup.Cache, "-bare", s.bare)
	up, r := servers{}, &results{kind: kind}
	up.bare = process.Serve(bare)
	defer up.bare.Stop()
	for server, db := range map[**process.Server]string{&up.few: s.few, &up.first: s.full, &up.second: s.full} {
		*server = b.serve(setup.Memo, db)
		defer (*server).Stop()
	}
	if b.before != "" {
		up.old = b.serve(b.before, s.old)
		defer up.old.Stop()
	}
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
			b.drive(ctx, row.tally, []*process.Server{row.server}, []agent{row.agent}, b.span/(4*turns), row.step)
		}
	}
}

// together takes turns between the two binaries, if there are two.
func (b *bench) together(ctx context.Context, r *results, up servers, agents []agent) {
	const turns = 3
	b.drive(ctx, &r.crowdBare, []*process.Server{up.bare}, agents, b.span, bareStep)
	if up.old == nil {
		b.crowd(ctx, &r.crowd[0], agents, up.first)
	} else {
		others := slices.Clone(agents)
		for range turns {
			b.crowd(ctx, &r.crowd[0], agents, up.first)
			b.crowd(ctx, &r.crowdOld, others, up.old)
		}
	}
	b.crowd(ctx, &r.crowd[1], agents, up.first, up.second)
}

// crowd fails if any call does, or if a note is missing afterwards.
func (b *bench) crowd(ctx context.Context, t *tally, agents []agent, gateways ...*process.Server) {
	want := catchUp(ctx, gateways[0], agents)
	b.drive(ctx, t, gateways, agents, b.span, lensStep, noteStep, feedStep)
	for i := range agents {
		want += agents[i].written
	}
	got := agents[0].countItems(ctx)
	must.Hold(got == want, "the workspace has %d items, and should have %d", got, want)
}

// catchUp gives every agent a copy that is current, and counts the items. One agent
// follows the feed to its end, and the others take its place there.
func catchUp(ctx context.Context, s *process.Server, agents []agent) (items int) {
	agents[0].url = s.URL
	agents[0].followFeed(ctx)
	end := agents[0].feed.Seq
	for i := range agents {
		a := &agents[i]
		a.url, a.written = s.URL, 0
		a.call(ctx, http.MethodGet, "changes?limit=1", nil, &a.feed) // for its own epoch
		a.feed.Seq = end
	}
	return agents[0].countItems(ctx)
}
