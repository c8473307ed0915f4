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
	"sync"
	"sync/atomic"
)

// What stands for a text in a note's deletion, and in its being made private.
const (
	deleted     = ""
	madePrivate = "made private"
)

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
	turn      *sync.RWMutex // held to read while a command runs
	running   atomic.Pointer[os.Process]
	delivered atomic.Int64 // writes that reached the gateway before their command ended

	notes, open                  []*note // the open ones may yet change
	steps                        int
	acknowledged, queued, killed int
	failures                     []error
}

func (w *writer) kill() bool {
	process := w.running.Swap(nil)
	return process != nil && process.Kill() == nil
}

// work writes notes, and edits, hides or deletes its latest, which may be in the outbox.
func (w *writer) work(ctx context.Context) {
	for ; ctx.Err() == nil; w.steps++ {
		text := fmt.Sprintf("Writer %d took step %d", w.number, w.steps)
		n, args := &note{}, []string{"note", text}
		if choice := w.random.IntN(10); choice < 5 || len(w.open) == 0 {
			w.notes, w.open = append(w.notes, n), append(w.open, n)
		} else {
			n = w.open[len(w.open)-1-w.random.IntN(min(len(w.open), 3))]
			switch args = []string{"update", n.id, "--text", text}; choice {
			case 8:
				args, text = []string{"update", n.id, "--private"}, madePrivate
			case 9:
				args, text = []string{"delete", n.id}, deleted
			}
		}
		if id, ok := w.run(args); ok {
			n.id, n.texts = id, append(n.texts, text)
		} else {
			n.unsure = &text
		}
		if n.unsure != nil || text == deleted || text == madePrivate {
			w.open = slices.DeleteFunc(w.open, func(o *note) bool { return o == n })
		}
	}
}

// run counts as a failure any command that ends badly by itself.
func (w *writer) run(args []string) (id string, acknowledged bool) {
	w.turn.RLock()
	defer w.turn.RUnlock()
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
