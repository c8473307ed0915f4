package main

import (
	"database/sql"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	_ "modernc.org/sqlite" // for the local copy's cache

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

const checkedNotes = 200

// check times `memo check` on notes whose files are unchanged.
func check() {
	corpus := setup.Corpus(setup.Size("big", "ra-core"))
	before := setup.Before()
	setup.Ready()
	box, old, empty := sandbox.New(corpus), sandbox.New(corpus).Use(before), sandbox.New(corpus)
	for _, b := range []*sandbox.Box{box, old, empty} {
		defer b.Remove()
		b.Settle().Memo("init", "--local")
	}
	sampled := sample(box)
	for _, b := range []*sandbox.Box{box, old} {
		for _, item := range b.Note(sampled) {
			must.Hold(item.State == "verified", "a note is %s", item.State)
		}
		b.Memo("worker")
	}
	// With the cache gone, any file that is parsed leaves a row in the new one.
	copies := filepath.Join(box.Home, ".memo", "copies")
	must.Do(os.RemoveAll(copies))

	notes, none := box.Trial(fmt.Sprintf("`memo check`, %d notes", checkedNotes), "memo", "check"), empty.Trial("`memo check`, no notes", "memo", "check")
	status, startUp := box.Trial("`git status`", "git", "status"), box.Trial("`memo --version`", "memo", "--version")
	first := old.Trial("The same with "+setup.FirstRelease, "memo", "check")
	sandbox.Race(setup.Size(101, 2), notes, first, none, status, startUp)
	report.Table("Medians", "Wall ms", "CPU ms")
	for _, t := range []*sandbox.Trial{notes, first, none, status, startUp} {
		report.Row(t.Name, t.Wall, t.CPU)
	}
	wall, cpu := float64(notes.Wall)/float64(status.Wall+startUp.Wall), float64(notes.CPU)/float64(status.CPU+startUp.CPU)
	parsed := cachedParses(copies)
	report.Table("Target", "Measured", "Met")
	report.Row("No file is parsed", parsed, report.Met(parsed == 0))
	report.Row("Less time than `git status` plus `memo --version`", fmt.Sprintf("%.2f× by wall, %.2f× by CPU", wall, cpu), report.MetBy(wall < 1, cpu < 1))
	wall, cpu = float64(notes.Wall)/float64(first.Wall), float64(notes.CPU)/float64(first.CPU)
	report.Row("At most 1.25× the time of "+setup.FirstRelease, fmt.Sprintf("%.2f× by wall, %.2f× by CPU", wall, cpu), report.MetBy(wall <= 1.25, cpu <= 1.25))
	report.Headline(fmt.Sprintf("Checking %d notes against a monorepo", checkedNotes), report.Millis(notes.Wall), report.Millis(status.Wall)+" for `git status`")
}

// sample notes one symbol in each of some files, so that no two notes share the work.
// Each calls something in another file, so that its footprint reaches beyond its own.
func sample(box *sandbox.Box) (notes []sandbox.Note) {
	byFile := map[string][]string{}
	for _, row := range must.Lines[struct{ Type, From, To string }](box.Run("", "memo", "graph", "export")) {
		file, name, _ := strings.Cut(row.From, "#")
		if row.Type == "call" && name != "" && !strings.HasPrefix(row.To, file+"#") && !slices.Contains(byFile[file], row.From) {
			byFile[file] = append(byFile[file], row.From)
		}
	}
	files, random := slices.Sorted(maps.Keys(byFile)), rand.New(rand.NewPCG(1, 1))
	for _, i := range random.Perm(len(files))[:checkedNotes] {
		symbols := byFile[files[i]]
		id := symbols[random.IntN(len(symbols))]
		notes = append(notes, sandbox.Note{Text: fmt.Sprintf("Note %d is about %s", i, id), Evidence: []string{id}})
	}
	return notes
}

func cachedParses(dir string) (rows int) {
	copies, _ := filepath.Glob(filepath.Join(dir, "*.db"))
	must.Hold(len(copies) == 1, "%s has %d local copies, not one", dir, len(copies))
	db := must.Get(sql.Open("sqlite", copies[0]))
	defer db.Close()
	must.Do(db.QueryRow(`SELECT count(*) FROM cache`).Scan(&rows))
	return rows
}
