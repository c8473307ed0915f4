package client

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

var (
	errNeedsSaid = &problem.Error{
		Cause: problem.Sentinel("only the user can confirm a note"),
		Fix:   "they can run `memo confirm` in their own terminal, or state it to you, and you pass their words as evidence: said:\"their exact words\"",
	}
	errUnrelatedWords = &problem.Error{
		Cause: problem.Sentinel("the note is not confirmed, since the user's words do not bear on its text"),
		Fix:   "quote them stating it, or ask them to run `memo confirm` in their own terminal",
	}
)

func isSaid(e workspace.Evidence) bool { return e.Kind == workspace.SaidEvidence }

func splitSaid(spellings []string) (said []workspace.Evidence, other []string) {
	for _, spelling := range spellings {
		if e, err := workspace.ParseEvidence(spelling); err == nil && isSaid(e) {
			said = append(said, e)
		} else {
			other = append(other, spelling)
		}
	}
	return said, other
}

// mayConfirm refuses a guest, and an agent that has no words of the user's about the text.
func (c *Client) mayConfirm(v *view.View, text string, evidence []workspace.Evidence) error {
	if c.agent.Unattended && !vouches(evidence, text) {
		return errUnrelatedWords
	}
	return v.Notes.Role().PermitConfirming()
}

func vouches(evidence []workspace.Evidence, text string) bool {
	return slices.ContainsFunc(evidence, func(e workspace.Evidence) bool { return isSaid(e) && verify.BearsOn(e, text) })
}

// dropUnsupportedConfirm ignores an agent's confirmation if the user's words are not about
// the note. A "yes" could have answered anything.
func (c *Client) dropUnsupportedConfirm(v *view.View, it *workspace.Item, change Change) (Change, error) {
	said, other := splitSaid(valueOf(change.Evidence))
	switch {
	case !c.agent.Unattended || !change.confirms() || vouches(said, *cmp.Or(change.Text, &it.Text)):
		return change, nil
	case len(said) == 0:
		return change, errNeedsSaid
	}
	if outcome := v.Checker.Prove(verify.Draft{Item: it, Evidence: said, Record: v.Record}); outcome.Gate == workspace.GateRejected {
		return change, &RejectedError{outcome.Rejection, outcome.Hints}
	}
	c.link.Notice(errUnrelatedWords.Error())
	change.Confirm, change.Evidence = nil, nil
	if len(other) > 0 {
		change.Evidence = new(slices.Concat(it.Evidence, other))
	}
	return change, nil
}

// withoutExpired drops the ran: and said: evidence that was not seen here in the last day.
// It supported the old text, and must not block a correction.
func (c *Client) withoutExpired(v *view.View, spellings []string) []string {
	return slices.DeleteFunc(slices.Clone(spellings), func(spelling string) bool {
		d, err := v.Draft(&workspace.Item{}, []string{spelling})
		expired := err == nil && d.Evidence[0].IsHistory() && v.Checker.Prove(d).Gate == workspace.GateRejected
		if expired {
			c.link.Notice(fmt.Sprintf("%s is left out of the evidence, since it was not seen here in the last day", spelling))
		}
		return expired
	})
}
