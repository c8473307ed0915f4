package api

import (
	"slices"
	"time"

	"github.com/memo/memo/workspace"
)

// Apply changes an item as the patch says. The gateway does that for good, and a
// client to show a change that it has yet to deliver.
func (p *ItemPatch) Apply(it *workspace.Item, by Member, now time.Time) error {
	edited := p.Text != nil && workspace.CleanText(*p.Text) != it.Text
	if edited {
		it.Text, it.ConfirmedBy = *p.Text, ""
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
