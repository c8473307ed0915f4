package main

import (
	"strconv"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// stale times a search that has to check every note to find that none holds.
func stale() {
	corpus := setup.Corpus("rxjs")
	setup.Ready()
	box := sandbox.New(corpus)
	defer box.Remove()
	box.Memo("init", "--local")
	notes := setup.Size(20_000, 1000)
	box.StaleNotes(notes)
	var listed []sandbox.Item
	box.Decode(&listed, "list", "--state", "verified")
	must.Hold(len(listed) == 0, "%d notes are not stale", len(listed))
	list := box.Trial("`memo list` of them all", "memo", "list", "--limit", strconv.Itoa(notes))
	search := box.Trial("`memo search --state verified`", "memo", "search", "--state", "verified", sandbox.StaleWords)
	sandbox.Race(setup.Size(7, 1), list, search)
	report.Table(report.Count(notes)+" stale notes that match, medians", "Wall ms", "CPU ms", "Target", "Met")
	report.Row(list.Name, list.Wall, list.CPU, "", "")
	report.Row(search.Name, search.Wall, search.CPU, "no slower", report.MetBy(search.Wall <= list.Wall, search.CPU <= list.CPU))
}
