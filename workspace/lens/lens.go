// Package lens packs checked items into a token budget. The same input always
// gives the same bytes.
package lens

import (
	"strings"
	"time"

	"github.com/memo/memo/internal/tokens"
	"github.com/memo/memo/workspace"
)

// Input is all that a lens is made from.
type Input struct {
	Task       string
	Budget     int // tokens; a ceiling, never a quota
	MaxBytes   int // a second ceiling, or zero
	Now        time.Time
	Candidates []Candidate
	Unsent     int // items that would be candidates, had more been fetched
	// Caveat is a line that comes first, if it takes no more than half the room.
	Caveat string

	// Member and Agent tell the reader's own work from other agents'.
	Member, Agent string
	// Settings are DefaultSettings if zero.
	Settings Settings
	// Map draws the repo within a budget. Set it for a workspace without notes.
	Map func(budget int) string
	// Change works out a reading's Change. It is asked only of those that are served.
	Change func(*workspace.Reading) string
}

// Candidate is an item that may be served.
type Candidate struct {
	Reading workspace.Reading
	// Score is how much the item bears on the task or, with no task, on the
	// reader's changes; 1 is a full match. With a task, only standing items are
	// served at zero.
	Score float64
	// Prominence is, with no task, how central its code is and how much it was used.
	Prominence float64
	// Served is set if this session has the item already, as it now reads.
	Served bool
}

// Lens is what an agent is handed.
type Lens struct {
	Text   string `json:"text"`
	Tokens int    `json:"tokens"`
	// Items are those served, in order, apart from stale facts and fixes.
	Items []workspace.Reading `json:"items"`
	// Rechecks are all the stale notes served, in order. Each has its Change, even if
	// Text had no room for that.
	Rechecks []workspace.Reading `json:"rechecks"`
	LeftOut  int                 `json:"left_out"`
}

// Pack makes a lens.
func Pack(in Input) Lens {
	caveat := in.Caveat + "\n"
	if in.Caveat == "" || !in.room().times(0.5).holds(measure(caveat)) {
		return pack(in)
	}
	room := in.room().minus(measure(caveat))
	in.Budget, in.MaxBytes = room.tokens, room.bytes
	l := pack(in)
	l.Text = caveat + l.Text
	l.Tokens = tokens.Estimate(l.Text)
	return l
}

func pack(in Input) Lens {
	if in.Settings == (Settings{}) {
		in.Settings = DefaultSettings()
	}
	in.Task = strings.TrimSpace(in.Task)
	entries, passedOver := choose(&in)
	l := fill(&in, entries, passedOver+in.Unsent)
	if len(entries) == 0 && l.LeftOut == 0 {
		l.extend(&in, in.nothingToServe())
	}
	if in.Map != nil {
		l.extend(&in, in.Map(in.Budget-tokens.Estimate(l.Text)))
	}
	l.Tokens = tokens.Estimate(l.Text)
	return l
}

func (in *Input) nothingToServe() string {
	const save = "Save what you learn with memo_note.\n"
	switch {
	case in.Map != nil:
		return "memo has no notes for this yet. " + save
	case in.Task == "":
		return "No note is verified here. The workspace has others: use memo_search.\n" + save
	}
	return "No note matches this task. The workspace has others: use memo_search, or memo_context with no task.\n" + save
}

// extend adds as many of the text's first lines as fit.
func (l *Lens) extend(in *Input, text string) {
	room := in.room().minus(measure(l.Text))
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n") + "\n"
		if !room.holds(measure(line)) {
			return
		}
		l.Text += line
		room = room.minus(measure(line))
	}
}
