// Package handover holds what a session leaves for the next: the text of its last
// summary, and which summary a prompt such as "continue the rename" asks for.
package handover

import (
	"slices"
	"strings"

	"github.com/memo/memo/workspace"
)

// The tags of a session's last summary.
const (
	StoppedTag  = "stopped" // the work may go on
	FinishedTag = "finished"
)

const (
	stoppedTitle  = "Where work stopped."
	finishedTitle = "Finished work."
)

// A Handover says where a piece of work stands. Each part is one line.
type Handover struct {
	Finished                       bool
	Goal, Done, Remaining, Changed string
}

type part struct {
	label string
	text  *string
}

func (h *Handover) parts() []part {
	return []part{{"Goal: ", &h.Goal}, {"Done: ", &h.Done}, {"Remaining: ", &h.Remaining}, {"Changed: ", &h.Changed}}
}

// String returns the text of its note.
func (h *Handover) String() string {
	text := stoppedTitle
	if h.Finished {
		text = finishedTitle
	}
	for _, p := range h.parts() {
		if *p.text != "" {
			text += "\n" + p.label + *p.text
		}
	}
	return text
}

// Parse reads a note's text. All of a text in another shape is taken for the goal.
func Parse(text string) (h Handover) {
	h.Finished = strings.HasPrefix(text, finishedTitle)
	for line := range strings.SplitSeq(text, "\n") {
		for _, p := range h.parts() {
			if rest, ok := strings.CutPrefix(line, p.label); ok {
				*p.text = rest
			}
		}
	}
	if h == (Handover{}) {
		h.Goal = strings.TrimSpace(strings.TrimPrefix(text, stoppedTitle))
	}
	return h
}

// Is reports whether an item is a session's last summary.
func Is(it *workspace.Item) bool {
	return it.Type == workspace.Summary && (slices.Contains(it.Tags, StoppedTag) || slices.Contains(it.Tags, FinishedTag))
}

// IsOpen reports whether an item hands over work that may go on.
func IsOpen(it *workspace.Item) bool {
	return it.Type == workspace.Summary && slices.Contains(it.Tags, StoppedTag) && !it.Done
}
