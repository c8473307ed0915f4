package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
)

// servers are those of one kind of database.
type servers struct{ bare, few, first, second *server }

func (b *bench) measure(ctx context.Context, s stores, t team) error {
	if err := fillBare(ctx, s.bare, busyNotes(b.items)); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	serve := []string{b.memo, "gateway", "serve", "--listen", "127.0.0.1:0", "--db"}
	var started []*server
	for _, command := range [][]string{{self, "-bare", s.bare}, append(serve, s.few), append(serve, s.full), append(serve, s.full)} {
		one, err := b.start(command[0], command[1:]...)
		if err != nil {
			return err
		}
		defer one.stop()
		started = append(started, one)
	}
	fmt.Printf("\n## %s\n", s.kind)
	up := servers{started[0], started[1], started[2], started[3]}
	t.busy = slices.Clone(t.busy) // with no place in the other database's feed
	if err := b.alone(ctx, up, t); err != nil {
		return err
	}
	return b.together(ctx, up, t.busy)
}

// alone takes turns between its rows, so that noise falls on all of them.
func (b *bench) alone(ctx context.Context, up servers, t team) error {
	const turns = 4
	small := func(others int) string { return fmt.Sprintf("%d items, beside %d workspaces", smallItems, others) }
	busy := fmt.Sprint(b.items, " items")
	rows := []struct {
		where  string
		server *server
		agent  agent
		step   step
		tally  tally
	}{
		{where: "bare, " + busy, server: up.bare, agent: t.busy[0], step: bareStep},
		{where: busy, server: up.first, agent: t.busy[0], step: noteStep},
		{where: busy, server: up.first, agent: t.busy[0], step: lensStep},
		{where: small(fewOthers), server: up.few, agent: t.small, step: lensStep},
		{where: small(10*fewOthers + 1), server: up.first, agent: t.small, step: lensStep},
		{where: small(fewOthers), server: up.few, agent: t.small, step: noteStep},
		{where: small(10*fewOthers + 1), server: up.first, agent: t.small, step: noteStep},
	}
	for range turns {
		for i := range rows {
			r := &rows[i]
			if err := b.drive(ctx, &r.tally, []*server{r.server}, []agent{r.agent}, b.span/(4*turns), r.step); err != nil {
				return err
			}
		}
	}
	fmt.Println("\n| One agent | Step | p50 ms | p95 ms | CPU ms | p50 / bare | CPU / bare |\n|---|---|---|---|---|---|---|")
	for i, r := range rows {
		fmt.Printf("| %s | %s | %.1f | %.1f | %.1f |", r.where, r.step.name, r.tally.at(r.step, 50), r.tally.at(r.step, 95), r.tally.cpuPerRound())
		if bare := &rows[0].tally; i > 0 && r.where == busy {
			fmt.Printf(" %.2f | %.2f |\n", r.tally.at(r.step, 50)/bare.at(bareStep, 50), r.tally.cpuPerRound()/bare.cpuPerRound())
		} else {
			fmt.Println(" | |")
		}
	}
	return nil
}

func (b *bench) together(ctx context.Context, up servers, agents []agent) error {
	fmt.Printf("\n| %d agents | Step | p50 ms | p95 ms | p99 ms | Rounds a second | CPU ms a round |\n|---|---|---|---|---|---|---|\n", len(agents))
	round := []step{lensStep, noteStep, feedStep}
	if err := b.load(ctx, "bare", []*server{up.bare}, agents, bareStep); err != nil {
		return err
	}
	for i, name := range []string{"1 gateway", "2 gateways"} {
		before, err := catchUp(ctx, up.first, agents)
		if err != nil {
			return err
		}
		if err := b.load(ctx, name, []*server{up.first, up.second}[:i+1], agents, round...); err != nil {
			return err
		}
		after, err := agents[0].countItems(ctx)
		for i := range agents {
			before += agents[i].written
		}
		if err != nil {
			return err
		} else if after != before {
			return fmt.Errorf("the workspace has %d items, and should have %d", after, before)
		}
	}
	fmt.Printf("\nNo call failed, and every note is there. The first gateway's memory peaked at %s.\n", up.first.peakMemory())
	return nil
}

func (b *bench) load(ctx context.Context, name string, up []*server, agents []agent, steps ...step) error {
	var t tally
	if err := b.drive(ctx, &t, up, agents, b.span, steps...); err != nil {
		return err
	}
	totals := fmt.Sprintf("%.0f | %.1f", float64(t.rounds)/t.wall.Seconds(), t.cpuPerRound())
	for _, s := range steps {
		fmt.Printf("| %s | %s | %.0f | %.0f | %.0f | %s |\n", name, s.name, t.at(s, 50), t.at(s, 95), t.at(s, 99), totals)
		name, totals = "", "|"
	}
	return nil
}

// catchUp gives every agent a copy that is current, and counts the items. No item
// was changed or deleted, so their count is the feed's last number.
func catchUp(ctx context.Context, s *server, agents []agent) (items int, err error) {
	agents[0].url = s.url
	items, err = agents[0].countItems(ctx)
	for i := 0; err == nil && i < len(agents); i++ {
		a := &agents[i]
		a.url, a.written = s.url, 0
		err = a.call(ctx, http.MethodGet, "changes?limit=1", nil, &a.feed)
		a.feed.Seq = int64(items)
	}
	return items, err
}
