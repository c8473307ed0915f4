package api

import (
	"cmp"
	"slices"
	"time"

	"github.com/memo/memo/workspace"
)

// ItemPatch is the body of PATCH W/items/{item}, which answers with the item.
// What is nil stays as it is.
type ItemPatch struct {
	Revision   int                   `json:"revision,omitempty"` // if set, the one that the caller read
	Text       *string               `json:"text,omitempty"`     // a new text loses its confirmation
	Source     *workspace.Source     `json:"source,omitempty"`   // of a new text
	Type       *workspace.Type       `json:"type,omitempty"`
	Tags       *[]string             `json:"tags,omitempty"`
	Edges      *[]workspace.Edge     `json:"edges,omitempty"`
	Visibility *workspace.Visibility `json:"visibility,omitempty"`
	Proof      *workspace.Proof      `json:"proof,omitempty"`   // clears the report
	Retired    []string              `json:"retired,omitempty"` // evidence to add to the lineage
	Confirm    *bool                 `json:"confirm,omitempty"` // true accepts a pending item
	Dispute    *string               `json:"dispute,omitempty"` // the objection; empty withdraws it
	Done       *bool                 `json:"done,omitempty"`    // false reopens
	// AwaitPin comes with a new text or a confirmation from a caller who has no checkout.
	// The item keeps its evidence, a new text is pending, and the caller's client pins it.
	AwaitPin  bool   `json:"await_pin,omitempty"`
	Agent     string `json:"agent,omitempty"`     // for the history
	Operation string `json:"operation,omitempty"` // as in [NewItems]
}

// Event is one entry of GET W/items/{item}/history, oldest first.
type Event struct {
	Time   time.Time `json:"time"`
	Action string    `json:"action"`
	Member string    `json:"member"`
	Agent  string    `json:"agent,omitempty"`
	Detail string    `json:"detail,omitempty"` // such as the former text, or the objection
	// Private is set if the item was private at the time. Only its author gets
	// the detail.
	Private bool `json:"private,omitempty"`
}

// Apply changes an item as the patch says. The gateway does that for good, and a
// client to show a change that it has yet to deliver.
func (p *ItemPatch) Apply(it *workspace.Item, by Member, now time.Time) error {
	edited := p.Text != nil && workspace.CleanText(*p.Text) != it.Text
	if edited {
		it.Text, it.ConfirmedBy = *p.Text, ""
		it.Source = cmp.Or(p.Source, it.Source)
	}
	set(&it.Type, p.Type)
	set(&it.Tags, p.Tags)
	set(&it.Edges, p.Edges)
	set(&it.Visibility, p.Visibility)
	set(&it.Done, p.Done)
	if p.Proof != nil {
		it.Proof, it.Report = *p.Proof, nil
		it.Awaits = nil // nobody can ask for a pin in another's name
	}
	if p.AwaitPin && len(it.Evidence) > 0 && it.Gate != workspace.GateRejected {
		awaitPin(it, by, edited)
	}
	retire(it, p.Retired)
	if p.Dispute != nil {
		dispute(it, workspace.Dispute{By: by.Name, ByID: by.ID, Reason: workspace.CleanText(*p.Dispute), Time: now})
	}
	if p.Confirm != nil {
		if err := confirm(it, by.Name, *p.Confirm); err != nil {
			return err
		}
	}
	it.SettleGate()
	return nil
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func awaitPin(it *workspace.Item, by Member, edited bool) {
	awaited := workspace.Awaited{By: by.Name, ByID: by.ID}
	if it.Report != nil && !it.Report.Holds && it.Report.HeldAt != "" {
		awaited.Commit = it.Report.Commit
	} else if it.Awaits != nil {
		awaited.Commit = it.Awaits.Commit
	}
	if it.Awaits = &awaited; edited { // the pins are of the code that the old text was about
		it.Gate, it.Earlier, it.Report = workspace.GatePending, nil, nil
	}
}

func retire(it *workspace.Item, evidence []string) {
	for _, spelling := range evidence {
		if it.Lineage == nil {
			it.Lineage = &workspace.Lineage{}
		}
		if !slices.Contains(it.Lineage.Evidence, spelling) {
			it.Lineage.Evidence = append(it.Lineage.Evidence, spelling)
		}
	}
}

func dispute(it *workspace.Item, objection workspace.Dispute) {
	switch {
	case objection.Reason == "":
		it.Dispute = nil
	case it.Dispute == nil || it.Dispute.ByID != objection.ByID || it.Dispute.Reason != objection.Reason:
		it.Dispute = &objection
	}
}

func confirm(it *workspace.Item, name string, vouch bool) error {
	switch {
	case !vouch:
		if it.ConfirmedBy = ""; it.Gate == workspace.GateAccepted {
			it.Awaits = nil
		}
	case it.Gate == workspace.GateRejected:
		return &Error{Code: Invalid, Message: "a rejected note cannot be confirmed, because its evidence was false", Hint: "correct or remove the evidence first"}
	case it.Awaits != nil:
		it.ConfirmedBy = name
	case len(it.Pins) != len(it.Evidence):
		return &Error{Code: Invalid, Message: "the note's evidence has not been checked", Hint: "pin it in a checkout, or remove it"}
	default:
		it.ConfirmedBy, it.Gate = name, workspace.GateAccepted
	}
	return nil
}
