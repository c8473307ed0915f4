package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/protocol"
)

// A writer makes up notes and queries from runs of a corpus's comments, so that
// words are as common or as rare as real ones.
type writer struct {
	*rand.Rand
	words, symbols []string
}

func newWriter(box *sandbox.Box) *writer {
	w := &writer{Rand: rand.New(rand.NewPCG(1, 2)), symbols: box.Symbols()}
	for path := range strings.FieldsSeq(box.Git("ls-files", "*.ts")) {
		for line := range strings.Lines(box.Read(path)) {
			if fields := strings.Fields(line); len(fields) > 5 && (fields[0] == "*" || fields[0] == "//") {
				w.words = append(w.words, fields[1:]...)
			}
		}
	}
	return w
}

func (w *writer) phrase(fewest, most int) string {
	start := w.IntN(len(w.words) - most)
	return strings.Join(w.words[start:start+fewest+w.IntN(most-fewest+1)], " ")
}

func (w *writer) notes(n int) []sandbox.Note {
	types := append(slices.Repeat([]string{"fact"}, 12), "gotcha", "gotcha", "fix", "fix", "dead_end", "task", "decision", "convention")
	notes := make([]sandbox.Note, n)
	for i := range notes {
		notes[i] = sandbox.Note{
			Text: w.phrase(6, 20) + " " + w.phrase(6, 20) + " " + strconv.Itoa(i), Type: types[w.IntN(len(types))],
			Evidence: []string{w.symbols[w.IntN(len(w.symbols))]}, Session: strconv.Itoa(i / 10),
		}
	}
	return notes
}

func scale() {
	corpus := setup.Corpus("rxjs")
	setup.Ready()
	small, large := sandbox.New(corpus), sandbox.New(corpus)
	for _, box := range []*sandbox.Box{small, large} {
		defer box.Remove()
		box.Memo("init", "--local")
	}
	w := newWriter(small)
	notes := w.notes(setup.Size(100_000, 1000))
	small.Note(notes[:len(notes)/10])
	large.Note(notes)
	for _, box := range []*sandbox.Box{small, large} {
		box.Memo("worker") // so that none runs while a lens is timed
	}
	compareSearch(large, notes, w)
	compareLenses(small, large, len(notes), w)
}

func cpuOf(do func()) time.Duration {
	start := process.OwnCPU()
	do()
	return process.OwnCPU() - start
}

// compareSearch opens each database afresh for every query, as a command does.
// memo's side is its whole HTTP handler: the key check, ranking, items and JSON.
func compareSearch(box *sandbox.Box, notes []sandbox.Note, w *writer) {
	peer := openFTS(box)
	peer.add(notes)
	must.Do(peer.Close())
	search := searcher(box)
	var ours, theirs []time.Duration
	for range setup.Size(200, 5) {
		text := w.phrase(2, 10)
		ours = append(ours, cpuOf(func() { search(text) }))
		theirs = append(theirs, cpuOf(func() {
			peer := openFTS(box)
			peer.search(text, 10)
			must.Do(peer.Close())
		}))
	}
	title := "Search of " + report.Count(len(notes)) + " notes"
	report.Table(title+", CPU ms", "memo", "FTS5", "Target", "Met")
	for _, p := range []int{50, 95} {
		memo, fts := report.Percentile(ours, p), report.Percentile(theirs, p)
		report.Row(fmt.Sprint("p", p), memo, fts, "no slower", report.Met(memo <= fts))
	}
	report.Headline(title+", median CPU time", report.Millis(report.Median(ours)), report.Millis(report.Median(theirs))+" with SQLite's FTS5")
}

func searcher(box *sandbox.Box) func(text string) {
	ctx, options := context.Background(), gateway.Options{DB: filepath.Join(box.Home, ".memo", "memo.db")}
	var status struct{ Workspace string }
	box.Decode(&status, "status")
	g := must.Get(gateway.Open(ctx, options))
	defer g.Close()
	key := must.Get(g.LocalKey(ctx, "bench"))
	return func(text string) {
		g := must.Get(gateway.Open(ctx, options))
		defer g.Close()
		body := strings.NewReader(must.JSON(protocol.Search{Query: text, Limit: 10}))
		r, response := httptest.NewRequest(http.MethodPost, "/v1/workspaces/"+status.Workspace+"/search", body), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+key)
		r.Header.Set("Content-Type", "application/json")
		g.ServeHTTP(response, r)
		must.Hold(response.Code == http.StatusOK, "search: %s", response.Body)
	}
}

// compareLenses takes the CPU time of whole `memo context` commands.
func compareLenses(small, large *sandbox.Box, notes int, w *writer) {
	report.Table("`memo context`, median CPU ms", report.Count(notes/10)+" notes", report.Count(notes)+" notes", "Ratio", "Target", "Met")
	for _, kind := range []string{"With a task", "Without"} {
		var few, many []time.Duration
		for range setup.Size(21, 1) {
			task := ""
			if kind != "Without" {
				_, name, _ := strings.Cut(w.symbols[w.IntN(len(w.symbols))], "#")
				task = w.phrase(3, 10) + " " + name
			}
			few, many = append(few, small.Memo("context", "--", task).CPU), append(many, large.Memo("context", "--", task).CPU)
		}
		ratio := report.Median(many).Seconds() / report.Median(few).Seconds()
		report.Row(kind, report.Median(few), report.Median(many), report.Times(ratio), "at most 3×", report.Met(ratio <= 3))
	}
}
