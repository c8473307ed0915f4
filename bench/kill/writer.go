package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// deleted stands for a note's text once it is gone.
const deleted = ""

// note is what a writer was told of one note.
type note struct {
	id    string   // empty if the write that made it was killed
	texts []string // acknowledged, in order
	// unsure is what a killed command was writing, which may or may not have been
	// stored. The note is then left alone.
	unsure *string
}

type writer struct {
	number    int
	machine   *machine
	random    *rand.Rand
	running   atomic.Pointer[os.Process]
	delivered atomic.Int64 // writes that reached the gateway before their command ended

	notes                        []*note
	acknowledged, queued, killed int
	failures                     []error
}

func (w *writer) kill() bool {
	process := w.running.Swap(nil)
	return process != nil && process.Kill() == nil
}

// work writes notes, and edits or deletes its latest, which may be in the outbox.
func (w *writer) work(ctx context.Context) {
	var open []*note
	for step := 0; ctx.Err() == nil; step++ {
		text := fmt.Sprintf("Writer %d took step %d", w.number, step)
		n, args := &note{}, []string{"note", text}
		if choice := w.random.IntN(10); choice < 5 || len(open) == 0 {
			w.notes, open = append(w.notes, n), append(open, n)
		} else {
			n = open[len(open)-1-w.random.IntN(min(len(open), 3))]
			if args = []string{"update", n.id, "--text", text}; choice == 9 {
				args, text = []string{"delete", n.id}, deleted
			}
		}
		if id, ok := w.run(args); ok {
			n.id, n.texts = id, append(n.texts, text)
		} else {
			n.unsure = &text
		}
		open = slices.DeleteFunc(open, func(o *note) bool { return o == n && (n.unsure != nil || text == deleted) })
	}
}

// run counts as a failure any command that ends badly by itself.
func (w *writer) run(args []string) (id string, acknowledged bool) {
	var stdout, stderr bytes.Buffer
	cmd := w.machine.memo(append(args, "--json")...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Start()
	if err == nil {
		w.running.Store(cmd.Process)
		err = cmd.Wait()
		if w.running.Store(nil); !cmd.ProcessState.Exited() {
			w.killed++
			return "", false
		}
	}
	var item struct{ ID string }
	if err := errors.Join(err, json.Unmarshal(stdout.Bytes(), &item)); err != nil {
		w.failures = append(w.failures, fmt.Errorf("%s: %w: %s", args, err, &stderr))
		return "", false
	}
	if w.acknowledged++; strings.Contains(stderr.String(), "outbox") {
		w.queued++
	} else {
		w.delivered.Add(1)
	}
	return item.ID, true
}

// verify compares every text that each note has had, in order, with what its writer
// was told.
func verify(reader *machine, writers []*writer) error {
	stored, err := histories(reader)
	if err != nil {
		return err
	}
	unsure := map[string]bool{}
	for _, w := range writers {
		for _, n := range w.notes {
			if n.id == "" {
				unsure[*n.unsure] = true
			} else if !n.fits(stored[n.id]) {
				err = errors.Join(err, fmt.Errorf("%s was written as %q, and is stored as %q", n.id, n.texts, stored[n.id]))
			}
			delete(stored, n.id)
		}
	}
	for id, texts := range stored {
		if len(texts) != 1 || !unsure[texts[0]] {
			err = errors.Join(err, fmt.Errorf("%s is stored as %q, which no one wrote", id, texts))
		}
		delete(unsure, texts[0])
	}
	return err
}

func (n *note) fits(stored []string) bool {
	is := func(texts []string) bool {
		if texts[len(texts)-1] == deleted {
			return stored == nil
		}
		return slices.Equal(stored, texts)
	}
	return is(n.texts) || n.unsure != nil && is(append(slices.Clone(n.texts), *n.unsure))
}

// histories returns each note's texts, oldest first. Every event but the first gives
// one, so a change that was made twice shows.
func histories(reader *machine) (map[string][]string, error) {
	export, err := process.Output(reader.memo("export"))
	if err != nil {
		return nil, err
	}
	all := map[string][]string{}
	for _, line := range strings.Split(export, "\n")[1:] {
		var it struct {
			workspace.Item
			History []api.Event
		}
		if err := json.Unmarshal([]byte(line), &it); err != nil || len(it.History) == 0 {
			return nil, errors.Join(err, fmt.Errorf("the export has the line %s", line))
		}
		for _, event := range it.History[1:] {
			all[it.ID] = append(all[it.ID], event.Detail)
		}
		all[it.ID] = append(all[it.ID], it.Text)
	}
	return all, nil
}
