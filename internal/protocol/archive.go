package protocol

import (
	"reflect"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Events names each difference between two forms of an item, with what it replaced.
// Who made it, and when, is for the caller to fill in.
func Events(old, next *workspace.Item) (events []api.Event) {
	add := func(changed bool, action, detail string) {
		if changed {
			events = append(events, api.Event{Action: action, Detail: detail})
		}
	}
	edges := make([]string, len(old.Edges))
	for i, edge := range old.Edges {
		edges[i] = string(edge.Kind) + " " + edge.To
	}
	var objection string
	if next.Dispute != nil {
		objection = next.Dispute.Reason
	}
	// A gate that only follows the confirmation is told by that event.
	regated := old.Gate != next.Gate && old.ConfirmedBy == next.ConfirmedBy || old.Rejection != next.Rejection
	repinned := !slices.Equal(old.Evidence, next.Evidence) ||
		!slices.EqualFunc(old.Pins, next.Pins, func(a, b workspace.Pin) bool { return reflect.DeepEqual(a, b) })
	add(old.Text != next.Text, "edited", old.Text)
	add(old.Type != next.Type, "retyped", string(old.Type))
	add(!slices.Equal(old.Tags, next.Tags), "tagged", strings.Join(old.Tags, "\n"))
	add(!slices.Equal(old.Edges, next.Edges), "linked", strings.Join(edges, "\n"))
	add(old.Visibility == workspace.Private && next.Visibility != workspace.Private, "shared", "")
	add(old.Visibility != workspace.Private && next.Visibility == workspace.Private, "made private", "")
	add(repinned || next.Awaits == nil && (regated || old.Report != nil && next.Report == nil || old.Awaits != nil && old.ConfirmedBy == next.ConfirmedBy), "pinned", strings.Join(old.Evidence, "\n"))
	add(!reflect.DeepEqual(old.Lineage, next.Lineage), "retired evidence", "")
	add(next.ConfirmedBy != "" && (old.ConfirmedBy != next.ConfirmedBy || old.Text != next.Text), "confirmed", "")
	add(old.ConfirmedBy != "" && next.ConfirmedBy == "", "unconfirmed", "")
	add(next.Awaits != nil && !reflect.DeepEqual(old.Awaits, next.Awaits), "left to be pinned", "")
	add(next.Dispute != nil && !reflect.DeepEqual(old.Dispute, next.Dispute), "disputed", objection)
	add(old.Dispute != nil && next.Dispute == nil, "undisputed", "")
	add(!old.Done && next.Done, "done", "")
	add(old.Done && !next.Done, "reopened", "")
	return events
}

// Behind says why an imported form of an item may not replace the stored one. It is
// empty if the import is later and knows of every change made here.
func (a *Archived) Behind(stored *Archived) string {
	changedHere := false
	for _, event := range stored.History {
		known := slices.ContainsFunc(a.History, func(other api.Event) bool { return other.Action == event.Action && other.Time.Equal(event.Time) })
		changedHere = event.Action != "imported" && (changedHere || !known && event.Action != "created")
	}
	switch {
	case a.Item.Revision < stored.Item.Revision:
		return "the note here has more changes than the file's"
	case changedHere:
		return "it was changed here too"
	case a.Item.Revision == stored.Item.Revision:
		return "the file differs, but records no later change"
	}
	return ""
}

// Import is the body of POST W/imports, which stores items in one transaction
// and answers with [Imported]. Unlike [NewItems] it keeps their stamps and what
// people decided, though a guest's lose their confirmations. An item whose id or
// text is already there is skipped, unless it is a later form of one that has not
// changed here since.
type Import struct {
	Items []workspace.Item `json:"items"`
	// Source is the workspace that a bundle came from, which may not import it.
	Source string `json:"source,omitempty"`
	// History holds the items' earlier events, by id.
	History map[string][]api.Event `json:"history,omitempty"`
}

// Imported counts what an [Import] did.
type Imported struct {
	Added   []string   `json:"added"`             // ids
	Updated []string   `json:"updated,omitempty"` // likewise
	Skipped int        `json:"skipped"`
	Kept    []api.Kept `json:"kept,omitempty"` // those skipped that differ from the import's
}

// Recovery is the body of POST W/recoveries, which answers with [Recovered]. A
// client that sees a new epoch sends what its copy had and the gateway lacks. An
// item is added, or merged by [workspace.Item.Merged], and a text that gives way goes
// to the history. What the caller may not change is skipped.
type Recovery struct {
	Items   []workspace.Item `json:"items"`
	Deleted []string         `json:"deleted"` // ids
}

// Recovered counts what a [Recovery] changed.
type Recovered struct {
	Items   int `json:"items"`
	Deleted int `json:"deleted"`
}

// MoveOut is the body of POST W/moves, which answers with [MovedOut]. It removes items
// that are now files of their repo. Unlike deleted ones, they may be imported again.
type MoveOut struct {
	Items []ItemRevision `json:"items"`
}

// ItemRevision names an item as it was read.
type ItemRevision struct {
	ID       string `json:"id"`
	Revision int    `json:"revision"`
}

// MovedOut has the ids of the items that were removed. One that has changed is not.
type MovedOut struct {
	Items []string `json:"items"`
}

// Archived is an entry of GET W/archive, which lists every item that the caller
// may read, oldest first, with its history.
type Archived struct {
	Item    workspace.Item `json:"item"`
	History []api.Event    `json:"history"`
}
