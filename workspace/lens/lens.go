// Package lens packs checked items into a token budget. The same input always
// gives the same bytes.
package lens

import (
	"strings"
	"time"

	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/tokens"
)

// Input is all that a lens is made from.
type Input struct {
	Task       string
	Budget     int // tokens; a ceiling, never a quota
	MaxBytes   int // a second ceiling, or zero
	Now        time.Time
	Candidates []Candidate
	Unsent     int // items that would be candidates, had more been fetched

	// Member and Agent tell the reader's own work from other agents'.
	Member, Agent string
	// Settings are DefaultSettings if zero.
	Settings Settings
	// Map, if set, draws the repo within a budget. It fills a lens that has no
	// candidates.
	Map func(budget int) string
}

// Candidate is an item that may be served.
type Candidate struct {
	Reading workspace.Reading
	// Score is how much the item bears on the task or, with no task, on the
	// reader's changes; 1 is a full match. With a task, only standing items are
	// served at zero.
	Score float64
	// Served is set if this session has the item already, as it now reads.
	Served bool
}

// Settings shape a lens. Shares are fractions: Standing and Unverified of the
// budget, the others of what the standing items leave.
type Settings struct {
	Standing   float64 `json:"standing"` // taken before anything else
	Own        float64 `json:"own"`
	Others     float64 `json:"others"`
	Tasks      float64 `json:"tasks"`
	Summaries  float64 `json:"summaries"`
	Unverified float64 `json:"unverified"` // a limit: nothing flows to it
	Floor      float64 `json:"floor"`      // the fraction of a full match, or of the best, that a match needs
	Warnings   int     `json:"warnings"`
	Recent     int     `json:"recent"` // with no task, how many of the newest items
	Near       int     `json:"near"`   // with no task, how many of the best scored
}

// DefaultSettings returns the settings of the default profile.
func DefaultSettings() Settings {
	return Settings{
		Standing: 0.5, Own: 0.5, Others: 0.3, Tasks: 0.1, Summaries: 0.1, Unverified: 0.15,
		Floor: 0.25, Warnings: 3, Recent: 8, Near: 8,
	}
}

// Lens is what an agent is handed.
type Lens struct {
	Text    string              `json:"text"`
	Tokens  int                 `json:"tokens"`
	Items   []workspace.Reading `json:"items"` // those served, in order, warnings aside
	LeftOut int                 `json:"left_out"`
}

// Pack makes a lens.
func Pack(in Input) Lens {
	if in.Settings == (Settings{}) {
		in.Settings = DefaultSettings()
	}
	in.Task = strings.TrimSpace(in.Task)
	entries, passedOver := choose(&in)
	var l Lens
	if len(entries) == 0 {
		l = empty(&in, passedOver+in.Unsent)
	} else {
		l = fill(&in, entries, passedOver+in.Unsent)
	}
	l.Tokens = tokens.Estimate(l.Text)
	return l
}

// empty is the lens of a reader for whom there is nothing.
func empty(in *Input, leftOut int) Lens {
	l := Lens{Items: []workspace.Reading{}, LeftOut: leftOut}
	room := in.room()
	text := "memo has no notes for this yet. Save what you learn with memo_note.\n"
	if !room.holds(measure(text)) {
		return l
	}
	l.Text = text
	if len(in.Candidates) > 0 || in.Map == nil {
		return l
	}
	room = room.minus(measure(text))
	for line := range strings.Lines(in.Map(room.tokens)) {
		line = strings.TrimSuffix(line, "\n") + "\n"
		if !room.holds(measure(line)) {
			break
		}
		l.Text += line
		room = room.minus(measure(line))
	}
	return l
}
