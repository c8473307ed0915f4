package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// A view picks what to compare of the texts that a note has had.
type view func(texts []string) []string

func wholeHistory(texts []string) []string { return texts }

// lastState is all that a copy keeps, and so all that it can send again.
func lastState(texts []string) []string {
	last := len(texts) - 1
	if last > 0 && texts[last] == madePrivate {
		last--
	}
	return texts[max(last, 0):]
}

// verify compares what the gateway has of each note with what its writer was told, and
// each machine's copy with the gateway.
func (t *trial) verify(compared view) (err error) {
	stored := map[string][]string{}
	for _, m := range t.machines {
		held := histories(m)
		err = errors.Join(err, checkCopy(m, held))
		maps.Copy(stored, held)
	}
	unsure := map[string]bool{}
	for _, w := range t.crew {
		for _, n := range w.notes {
			if n.id == "" {
				unsure[*n.unsure] = true
			} else if !n.fits(stored[n.id], compared) {
				err = errors.Join(err, fmt.Errorf("%s was written as %q, and is stored as %q", n.id, n.texts, stored[n.id]))
			}
			delete(stored, n.id)
		}
	}
	for id, texts := range stored {
		if texts = compared(texts); len(texts) != 1 || !unsure[texts[0]] {
			err = errors.Join(err, fmt.Errorf("%s is stored as %q, which no one wrote", id, texts))
		}
		delete(unsure, texts[0])
	}
	return err
}

func (n *note) fits(stored []string, compared view) bool {
	is := func(texts []string) bool {
		if texts[len(texts)-1] == deleted {
			return stored == nil
		}
		return slices.Equal(compared(stored), compared(texts))
	}
	return is(n.texts) || n.unsure != nil && is(append(slices.Clone(n.texts), *n.unsure))
}

func checkCopy(m *machine, stored map[string][]string) error {
	var copied []workspace.Item
	m.decode(&copied, "list", "--limit", "1000000")
	for _, it := range copied {
		if !slices.Equal(lastState(stored[it.ID]), stateOf(&it)) {
			return fmt.Errorf("%s has %s as %q, and the gateway as %q", m.home, it.ID, stateOf(&it), stored[it.ID])
		}
	}
	if len(copied) != len(stored) {
		return fmt.Errorf("%s has %d notes, and the gateway %d for it", m.home, len(copied), len(stored))
	}
	return nil
}

func stateOf(it *workspace.Item) []string {
	if it.Visibility == workspace.Private {
		return []string{it.Text, madePrivate}
	}
	return []string{it.Text}
}

// histories returns each note's texts, oldest first. Every edit gives one, so one that
// was made twice shows. So does a change that the gateway lost and a copy sent again.
func histories(reader *machine) map[string][]string {
	all := map[string][]string{}
	for _, line := range strings.Split(reader.do("export"), "\n")[1:] {
		var it struct {
			workspace.Item
			History []api.Event
		}
		must.Hold(json.Unmarshal([]byte(line), &it) == nil && len(it.History) > 0, "the export has the line %s", line)
		for _, event := range it.History {
			switch event.Action {
			case "created", madePrivate:
			case "edited":
				all[it.ID] = append(all[it.ID], event.Detail)
			default:
				all[it.ID] = append(all[it.ID], event.Action)
			}
		}
		all[it.ID] = append(all[it.ID], stateOf(&it.Item)...)
	}
	return all
}
