package journal

import (
	"fmt"
	"slices"
)

// Work is events summed up: one for each file and command, the latest last.
type Work struct {
	Reads    []Event // of files that were not edited
	Edits    []Event // with all the symbols that they touched
	Commands []Event // as they last ended
}

// Sum adds events up.
func Sum(events []Event) (w Work) {
	for _, e := range events {
		same := func(other Event) bool { return other.Path == e.Path && other.Command == e.Command }
		switch earlier := slices.IndexFunc(w.Edits, same); {
		case e.Kind == Command:
			w.Commands = append(slices.DeleteFunc(w.Commands, same), e)
		case e.Kind == Edit:
			if earlier >= 0 {
				was := w.Edits[earlier]
				e.Changed, e.Removed = merge(was.Changed, e.Changed, e.Removed), merge(was.Removed, e.Removed, e.Changed)
			}
			w.Edits, w.Reads = append(slices.DeleteFunc(w.Edits, same), e), slices.DeleteFunc(w.Reads, same)
		case e.Kind == Read && earlier < 0:
			w.Reads = append(slices.DeleteFunc(w.Reads, same), e)
		}
	}
	return w
}

func merge(old, added, gone []string) []string {
	kept := slices.DeleteFunc(slices.Clone(old), func(name string) bool { return slices.Contains(added, name) || slices.Contains(gone, name) })
	return append(kept, added...)
}

// Failed reports whether a command is known to have.
func (e Event) Failed() bool { return e.Status != nil && *e.Status != 0 }

// Outcome says how a command ended. Only exit 0 is a pass.
func (e Event) Outcome() string {
	switch {
	case e.Status == nil:
		return fmt.Sprintf("`%s` ran, with its exit status hidden", e.Command)
	case *e.Status < 0:
		return fmt.Sprintf("`%s` failed", e.Command)
	case e.Failed():
		return fmt.Sprintf("`%s` failed with exit code %d", e.Command, *e.Status)
	}
	return fmt.Sprintf("`%s` passed", e.Command)
}
