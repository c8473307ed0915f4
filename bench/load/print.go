package main

import (
	"fmt"
	"math"
	"time"

	"github.com/memo/memo/bench/internal/report"
)

func (b *bench) print(all []*results, itemSize int) {
	report.Table("One agent, p50 / CPU ms", "Bare", "A note", "A lens", "Over bare: note", "lens", "Target", "Met")
	for _, r := range all {
		noteWall, noteCPU := r.note.over(noteStep, &r.bare, bareStep)
		lensWall, lensCPU := r.lens.over(lensStep, &r.bare, bareStep)
		report.Row(r.kind, r.bare.cost(bareStep), r.note.cost(noteStep), r.lens.cost(lensStep), both(noteWall, noteCPU), both(lensWall, lensCPU),
			"at most 3×", report.MetBy(max(noteWall, lensWall) <= 3, max(noteCPU, lensCPU) <= 3))
	}

	report.Table("In a workspace of "+report.Count(smallItems)+", p50 / CPU ms", fmt.Sprint("Beside ", fewOthers, " others"),
		fmt.Sprint("Beside ", 10*fewOthers+1, ", the large one among them"), "Ratio")
	for _, r := range all {
		row := func(s step, t [2]tally) {
			report.Row(r.kind+", a "+s.name, t[0].cost(s), t[1].cost(s), both(t[1].over(s, &t[0], s)))
		}
		row(noteStep, r.smallNote)
		row(lensStep, r.smallLens)
	}

	report.Table(fmt.Sprint(b.agents, " agents"), "Rounds a second", "CPU ms a round", "Lens p50 / p95 / p99, s", "Note p50 / p95 / p99, s")
	for _, r := range all {
		report.Row(r.kind+", bare (one call is both)", r.crowdBare.rate(), r.crowdBare.cpuPerRound(), r.crowdBare.spread(bareStep), "")
		for i, name := range []string{"1 gateway", "2 gateways"} {
			t := &r.crowd[i]
			report.Row(r.kind+", "+name, t.rate(), t.cpuPerRound(), t.spread(lensStep), t.spread(noteStep))
		}
	}
	if b.before != "" {
		report.Table("One gateway, rounds a second", "The older binary", "This one", "Kept", "Target", "Met")
		for _, r := range all {
			kept := 100 * r.crowd[0].rate() / r.crowdOld.rate()
			report.Row(r.kind, r.crowdOld.rate(), r.crowd[0].rate(), fmt.Sprint(kept, "%"), "at least 80%", report.Met(kept >= 80))
		}
	}
	lite, pg := all[0], all[1]
	report.Say("No call failed, and every note was there. A gateway's memory peaked at %s on SQLite and %s on PostgreSQL.",
		report.Megabytes(lite.peakMemory), report.Megabytes(pg.peakMemory))
	printOnPaper(pg, itemSize)
	report.Headline(fmt.Sprintf("%d agents at once on %s notes", b.agents, report.Count(b.items)),
		fmt.Sprintf("no errors; %d rounds a second on SQLite, %d on PostgreSQL", lite.crowd[0].rate(), pg.crowd[0].rate()),
		fmt.Sprintf("%d and %d for a bare insert and search", lite.crowdBare.rate(), pg.crowdBare.rate()))
}

// printOnPaper scales the measured costs up to an assumed use.
func printOnPaper(r *results, itemSize int) {
	const (
		developers = 10_000.0
		rounds     = developers * 200 * 3 / (8 * 3600) // a second
		polls      = developers / 60
		items      = developers * 20 * 250
	)
	cores := func(rate float64, each time.Duration) string {
		return fmt.Sprintf("%.1f cores at %s each", rate*each.Seconds(), report.Millis(each))
	}
	report.Table("10,000 developers, on paper", "Assumed", "Needs, at "+r.kind+"'s costs above")
	report.Row("Rounds", fmt.Sprintf("200 for each developer in 8 hours, and 3 times that rate at the peak: %.0f a second", rounds), cores(rounds, r.crowd[0].cpuPerRound()))
	report.Row("Polls of the feed", fmt.Sprintf("one a minute each, as costly as a note: %.0f a second", polls), cores(polls, r.note.cpuPerRound()))
	report.Row("Notes", "20 kept for each developer a day, 250 days a year",
		fmt.Sprintf("%.0f GB a year, at SQLite's %.1f KB each with index and history; graphs come on top", items*float64(itemSize)/1e9, float64(itemSize)/1e3))
}

func (t *tally) cost(s step) string {
	return fmt.Sprintf("%.1f / %.1f", t.at(s, 50).Seconds()*1000, t.cpuPerRound().Seconds()*1000)
}

// over divides a step's median time and CPU time by another's.
func (t *tally) over(s step, other *tally, its step) (wall, cpu float64) {
	return t.at(s, 50).Seconds() / other.at(its, 50).Seconds(), t.cpuPerRound().Seconds() / other.cpuPerRound().Seconds()
}

func both(wall, cpu float64) string { return report.Times(wall) + " / " + report.Times(cpu) }

func (t *tally) rate() int { return int(math.Round(float64(t.rounds) / t.wall.Seconds())) }

func (t *tally) spread(s step) string {
	return fmt.Sprintf("%.2f / %.2f / %.2f", t.at(s, 50).Seconds(), t.at(s, 95).Seconds(), t.at(s, 99).Seconds())
}
