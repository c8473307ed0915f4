package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

var (
	errNeedsSaid = errors.New("only the user can confirm a note; they can run `memo confirm` in their own terminal, " +
		`or state it to you, and you pass their words as evidence: said:"their exact words"`)
	errIdleWords = errors.New("the note is not confirmed, since the user's words do not bear on its text; " +
		"quote them stating it, or ask them to run `memo confirm` in their own terminal")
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
func (c *Client) mayConfirm(v *view, text string, evidence []workspace.Evidence) error {
	if c.agent.Unattended && !vouches(evidence, text) {
		return errIdleWords
	}
	return v.items.Role().PermitConfirming()
}

func vouches(evidence []workspace.Evidence, text string) bool {
	return slices.ContainsFunc(evidence, func(e workspace.Evidence) bool { return isSaid(e) && verify.BearsOn(e, text) })
}

// dropIdleConfirmation takes out of an agent's change a confirmation that rests on
// words such as "yes", which could have answered anything.
func (c *Client) dropIdleConfirmation(v *view, it *workspace.Item, change Change) (Change, error) {
	said, other := splitSaid(valueOf(change.Evidence))
	switch {
	case !c.agent.Unattended || !change.confirms() || vouches(said, *cmp.Or(change.Text, &it.Text)):
		return change, nil
	case len(said) == 0:
		return change, errNeedsSaid
	}
	if outcome := v.checker.Prove(verify.Draft{Item: it, Evidence: said, Record: c.recentRecord}); outcome.Gate == workspace.GateRejected {
		return change, &RejectedError{outcome.Rejection, outcome.Hints}
	}
	c.link.Notice(errIdleWords.Error())
	if change.Confirm, change.Evidence = nil, nil; len(other) > 0 {
		change.Evidence = new(slices.Concat(it.Evidence, other))
	}
	return change, nil
}

// withoutLapsed leaves out the commands and words that this work tree's record does not
// have. They vouched for an older text, and must not block its correction.
func (c *Client) withoutLapsed(v *view, spellings []string) []string {
	return slices.DeleteFunc(slices.Clone(spellings), func(spelling string) bool {
		d, err := c.draft(&workspace.Item{}, []string{spelling})
		lapsed := err == nil && d.Evidence[0].IsHistory() && v.checker.Prove(d).Gate == workspace.GateRejected
		if lapsed {
			c.link.Notice(fmt.Sprintf("%s is left out of the evidence, since it was not seen here in the last day", spelling))
		}
		return lapsed
	})
}
