package client

import (
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/workspace"
)

// correct writes an agent's text for another member's item as a new item that
// supersedes it, so that nobody's words are changed for them.
func (c *Client) correct(v *view.View, it *workspace.Item, change Change) (*workspace.Reading, error) {
	next, err := applied(v, it, change)
	if err != nil {
		return nil, err
	}
	if change.Dispute != nil || change.Done != nil || change.UndoRepin || len(change.RemoveEdges) > 0 {
		return nil, notYours(it)
	}
	if r := v.Checker.Read(it); r.State == workspace.Superseded {
		return earlierCorrection(v, &r, next.Text)
	}
	if err := checkTerms(v, it, next.Text, change.Evidence); err != nil {
		return nil, err
	}
	if next.TextKey() == it.TextKey() {
		return nil, problem.Wrap(fmt.Errorf("that is the text of %s already", workspace.ShortID(it.ID)), "repin it if it is still true")
	}
	// A correction repeats much of its original, which may not be for the repo's readers.
	v.Notes.OffRepo = !v.Notes.IsInRepo(it.ID)
	note := Note{
		Text: *change.Text, Type: next.Type, Tags: next.Tags, Visibility: next.Visibility, Confirm: change.confirms(),
		Edges:    append([]workspace.Edge{{Kind: workspace.Supersedes, To: it.ID}}, change.AddEdges...),
		Evidence: valueOf(change.Evidence),
	}
	if change.Evidence == nil || change.confirms() {
		now := v.EvidenceState(it)
		if err := checkLines(v, &now.Item); err != nil {
			return nil, err
		}
		note.Evidence = append(c.withoutExpired(v, now.Located()), note.Evidence...)
	}
	// Check it first, since writing it with false evidence would store a rejected note.
	var trial Written
	if err := c.prepare(v, note, &trial.Item, &trial); err != nil {
		return nil, err
	} else if trial.Gate == workspace.GateRejected {
		return nil, &RejectedError{trial.Rejection, append(trial.Warnings, "give the new text with evidence that holds")}
	}
	written, err := c.write(v, []Note{note})
	if err != nil {
		return nil, err
	}
	for _, warning := range written[0].Warnings {
		c.link.Notice(warning)
	}
	return &written[0].Reading, nil
}

// earlierCorrection handles a correction to a note that is already superseded. It returns
// the replacement if that has the same text, and otherwise an error that names it.
func earlierCorrection(v *view.View, r *workspace.Reading, text string) (*workspace.Reading, error) {
	successors := v.Notes.Superseding(r.ID)
	if i := slices.IndexFunc(successors, func(it *workspace.Item) bool { return it.TextKey() == workspace.TextKey(text) }); i >= 0 {
		return new(v.Read(successors[i])), nil
	}
	return nil, problem.New(nothingChanged+workspace.ShortID(r.ID)+" has been "+r.Reason, "read that note, and correct it if it is wrong too")
}
