package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
)

// A writer makes up notes and queries from runs of a corpus's comments, so that
// words are as common or as rare as real ones.
type writer struct {
	*rand.Rand
	words, symbols []string
}

func newWriter(c *clone) (*writer, error) {
	w := &writer{Rand: rand.New(rand.NewPCG(1, 2))}
	err := filepath.WalkDir(c.dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".ts" {
			return err
		}
		content, err := os.ReadFile(path)
		for line := range strings.Lines(string(content)) {
			if fields := strings.Fields(line); len(fields) > 5 && (fields[0] == "*" || fields[0] == "//") {
				w.words = append(w.words, fields[1:]...)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	graph, err := c.run(nil, c.memo, "graph", "export")
	if err != nil {
		return nil, err
	}
	rows, err := decodeLines[struct{ Type, Path, Name string }](graph)
	for _, row := range rows {
		if row.Type == "symbol" {
			w.symbols = append(w.symbols, row.Path+"#"+row.Name)
		}
	}
	if err == nil && (len(w.words) < 1000 || len(w.symbols) == 0) {
		err = errors.New("the corpus needs TypeScript with comments")
	}
	return w, err
}

func (w *writer) phrase(fewest, most int) string {
	start := w.IntN(len(w.words) - most)
	return strings.Join(w.words[start:start+fewest+w.IntN(most-fewest+1)], " ")
}

func (w *writer) notes(n int) []note {
	types := append(slices.Repeat([]string{"fact"}, 12), "gotcha", "gotcha", "fix", "fix", "dead_end", "task", "decision", "convention")
	notes := make([]note, n)
	for i := range notes {
		notes[i] = note{
			Text: w.phrase(6, 20) + " " + w.phrase(6, 20) + " " + strconv.Itoa(i), Type: types[w.IntN(len(types))],
			Evidence: []string{w.symbols[w.IntN(len(w.symbols))]}, Session: strconv.Itoa(i / 10),
		}
	}
	return notes
}

type timings []time.Duration

func (t timings) at(percentile int) float64 {
	return slices.Sorted(slices.Values(t))[(len(t)-1)*percentile/100].Seconds() * 1000
}

func (t *timings) measure(do func() error) error {
	start := cpuTime()
	err := do()
	*t = append(*t, cpuTime()-start)
	return err
}

func scale(s *sandbox, corpus string) error {
	small, err := s.clone("small", corpus)
	if err != nil {
		return err
	}
	large, err := s.clone("large", corpus)
	if err != nil {
		return err
	}
	w, err := newWriter(small)
	if err != nil {
		return err
	}
	notes := w.notes(100_000)
	if _, err := small.write(notes[:10_000]); err != nil {
		return err
	}
	if _, err := large.write(notes); err != nil {
		return err
	}
	fmt.Printf("Writing %d notes took %.0f s of CPU.\n\n", len(notes), large.cpu.Seconds())
	if err := compareSearch(large, notes, w); err != nil {
		return err
	}
	return compareLenses(small, large, w)
}

// compareSearch opens each database afresh for every query, as a command does.
// memo's side is its whole HTTP handler: the key check, ranking, items and JSON.
func compareSearch(c *clone, notes []note, w *writer) error {
	ftsPath := filepath.Join(c.home, "fts.db")
	peer, err := openFTS(ftsPath)
	if err != nil {
		return err
	}
	if err := errors.Join(peer.add(notes), peer.Close()); err != nil {
		return err
	}
	search, err := searcher(c)
	if err != nil {
		return err
	}
	var ours, theirs timings
	for range 300 {
		text := w.phrase(2, 10)
		if err := ours.measure(func() error { return search(text) }); err != nil {
			return err
		}
		err := theirs.measure(func() error {
			peer, err := openFTS(ftsPath)
			if err != nil {
				return err
			}
			_, err = peer.search(text, 10)
			return errors.Join(err, peer.Close())
		})
		if err != nil {
			return err
		}
	}
	fmt.Printf("| Search at 100,000 items | p50 CPU ms | p95 CPU ms |\n|---|---|---|\n| memo | %.1f | %.1f |\n| FTS5 | %.1f | %.1f |\n\n",
		ours.at(50), ours.at(95), theirs.at(50), theirs.at(95))
	return nil
}

func searcher(c *clone) (func(text string) error, error) {
	ctx, options := context.Background(), gateway.Options{DB: filepath.Join(c.home, ".memo", "memo.db")}
	var status struct{ Workspace string }
	if err := c.ask(&status, "status"); err != nil {
		return nil, err
	}
	g, err := gateway.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer g.Close()
	key, err := g.LocalKey(ctx, "bench")
	return func(text string) error {
		g, err := gateway.Open(ctx, options)
		if err != nil {
			return err
		}
		defer g.Close()
		body, _ := json.Marshal(api.Search{Query: text, Limit: 10}) // strings always marshal
		r, response := httptest.NewRequest(http.MethodPost, "/v1/workspaces/"+status.Workspace+"/search", bytes.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer "+key)
		r.Header.Set("Content-Type", "application/json")
		if g.ServeHTTP(response, r); response.Code != http.StatusOK {
			return fmt.Errorf("search: %s", response.Body)
		}
		return nil
	}, err
}

// compareLenses takes the CPU time of whole `memo context` commands.
func compareLenses(small, large *clone, w *writer) error {
	fmt.Println("| Lens, median CPU ms | 10,000 items | 100,000 items | Ratio |\n|---|---|---|---|")
	for _, kind := range []string{"with a task", "without"} {
		var costs [2]timings
		for range 31 {
			task := ""
			if kind != "without" {
				_, name, _ := strings.Cut(w.symbols[w.IntN(len(w.symbols))], "#")
				task = w.phrase(3, 10) + " " + name
			}
			for i, c := range []*clone{small, large} {
				if _, err := c.run(nil, c.memo, "context", "--", task); err != nil {
					return err
				}
				costs[i] = append(costs[i], c.cpu)
			}
		}
		fmt.Printf("| %s | %.0f | %.0f | %.1f |\n", kind, costs[0].at(50), costs[1].at(50), costs[1].at(50)/costs[0].at(50))
	}
	return nil
}
