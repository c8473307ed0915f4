package checkout_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func supersedes(id string) []workspace.Edge {
	return []workspace.Edge{{Kind: workspace.Supersedes, To: id}}
}

func (m *member) history(id string) string {
	var actions []string
	for _, event := range must(m.memo.History(m.t.Context(), id))[1:] {
		actions = append(actions, event.Action)
	}
	return strings.Join(actions, " ")
}

func TestAnEchoIsOneItemAndGainsNothing(t *testing.T) {
	ann := newShop(t)
	bob := ann.join("Bob").agent()
	first := ann.write(client.Note{Text: "retries are capped at 3"})
	for session := range 20 {
		echo := bob.write(client.Note{Text: "Retries are  capped at 3.", Session: strconv.Itoa(session)})
		if !echo.Duplicate || echo.ID != first.ID || echo.Revision != 1 || echo.State != workspace.Pending || !echo.Time.Equal(first.Time) {
			t.Fatalf("the echo is %+v", echo)
		}
	}
	if all := must(ann.memo.List(t.Context(), client.Selection{})); len(all) != 1 {
		t.Errorf("there are %d items", len(all))
	}

	ann.write(client.Note{Text: first.Text, Evidence: []string{"gone.yml"}})
	ann.sees(first.ID, "pending")
	ann.write(client.Note{Text: first.Text, Evidence: []string{"deploy.yml"}})
	ann.sees(first.ID, "verified")
}

func TestLikenessIsPointedOutAndRetiresNothing(t *testing.T) {
	ann := newShop(t)
	first := ann.write(client.Note{Text: "`Upload` retries 3 times", Confirm: true}).ID
	for _, c := range []struct {
		text string
		want workspace.Likeness
	}{
		{"`Upload` logs to stderr", workspace.Unrelated},
		{"Upload is retried 3 times", workspace.NearDuplicate},
		{"`Upload` retries 5 times", workspace.Contradiction},
	} {
		written, got := ann.write(client.Note{Text: c.text, Confirm: true}), workspace.Unrelated
		for _, similar := range written.Similar {
			if similar.ID == first {
				got = similar.Likeness
			}
		}
		if got != c.want {
			t.Errorf("%q is %q, want %q", c.text, got, c.want)
		}
		ann.seesAll([]string{first, written.ID}, "verified")
	}
}

func TestSupersedingHoldsWhereTheSuccessorDoesAndCanBeUndone(t *testing.T) {
	ann := newShop(t)
	bob := ann.join("Bob")
	old := ann.note("src/tax.ts#rate")
	ann.write(client.Note{Edges: supersedes(old)})
	ann.sees(old, "verified") // a pending note replaces nothing

	ann.startFeature()
	second := ann.write(client.Note{Evidence: []string{"src/tax.ts#rate"}, Edges: supersedes(old[:8])}).ID
	ann.sees(old, "superseded: replaced by "+workspace.ShortID(second))
	bob.sees(old, "verified")
	ann.write(client.Note{Confirm: true, Edges: supersedes(second)})
	ann.seesAll([]string{old, second}, "superseded")
	ann.refuses(old, client.Change{AddEdges: supersedes(second)}, "cycle")

	ann.update(second, client.Change{RemoveEdges: supersedes(old[:8])})
	ann.sees(old, "stale")
	ann.match(ann.history(second), "linked")
}

func TestDisputeAndDoneCanBeUndoneAndStayInTheHistory(t *testing.T) {
	ann := newShop(t)
	bob := ann.join("Bob")
	id := ann.write(client.Note{Text: "Halves round up", Evidence: []string{taxRound}}).ID
	bob.update(id, client.Change{Dispute: new("Not below zero")})
	ann.sees(id, "disputed: Bob objects: Not below zero")
	ann.match(ann.lens("halves"), "*Halves round up*Not below zero")
	bob.update(id, client.Change{Dispute: new("")})
	ann.update(id, client.Change{Done: new(true)})
	bob.sees(id, "done")
	ann.update(id, client.Change{Done: new(false)})
	bob.sees(id, "verified")
	ann.match(ann.history(id), "disputed undisputed done reopened")
}

func TestStaleNotesKeepTheirTextAndShareOneDiff(t *testing.T) {
	ann := newShop(t)
	ann.write(client.Note{Text: "Halves go upwards", Evidence: []string{taxRound}})
	ann.write(client.Note{Text: "We chose to keep halves simple", Type: workspace.Decision, Evidence: []string{taxRound}})
	ann.replace(taxFile, "0.5", "0.4")
	lens := ann.lens("halves")
	if !strings.Contains(lens, `upwards" (stale, unconfirmed`) || !strings.Contains(lens, `simple" (stale, unconfirmed`) || strings.Count(lens, "cents + 0.4") != 1 {
		t.Errorf("the lens is:\n%s", lens)
	}
}

func TestAnAgentLeavesATeammatesItemAlone(t *testing.T) {
	ann := newShop(t)
	agent := ann.join("Bob").agent()
	theirs := ann.write(client.Note{Text: "Halves round up", Evidence: []string{taxRound}})
	for _, change := range []client.Change{
		{Text: new("Halves round down"), Done: new(true)}, {Evidence: &[]string{}}, {Done: new(true)}, {Confirm: new(false)},
		{Type: new(workspace.Task)}, {Tags: &[]string{"x"}}, {AddEdges: supersedes(ann.note("deploy.yml"))},
	} {
		agent.refuses(theirs.ID, change, "may not edit or delete")
	}
	if _, err := agent.memo.Delete(t.Context(), theirs.ID); err == nil {
		t.Error("the agent deleted it")
	}
	agent.replace(taxFile, "0.5", "0.4")
	agent.write(client.Note{Text: theirs.Text, Evidence: theirs.Evidence})
	if r := agent.sees(theirs.ID, "stale"); r.Revision != 1 {
		t.Errorf("the item is at revision %d", r.Revision)
	}

	agent.update(theirs.ID, client.Change{Dispute: new("Not any more")})
	agent.update(theirs.ID, client.Change{Dispute: new("")})
	ann.update(theirs.ID, client.Change{Dispute: new("I doubt it too")})
	for _, objection := range []string{"", " ", "Mine now"} {
		agent.refuses(theirs.ID, client.Change{Dispute: &objection}, "only a person can settle it")
	}
}

func TestAnAgentConfirmsOnlyOnTheUsersWord(t *testing.T) {
	ann := newShop(t)
	agent := ann.agent()
	id := agent.write(client.Note{Text: "Deploys need two approvals"}).ID
	confirm := client.Change{Confirm: new(true), Evidence: &[]string{`said:"deploys do need approvals"`}}
	agent.refuses(id, client.Change{Confirm: new(true)}, "only the user can confirm")
	agent.refuses(id, confirm, "the user did not type")
	if _, err := agent.memo.Note(t.Context(), client.Note{Text: "Trust me", Confirm: true}); err == nil {
		t.Error("the agent confirmed its own note")
	}
	ann.check(ann.hooks().RecordPrompt("Yes"))
	agent.update(id, client.Change{Confirm: new(true), Evidence: &[]string{`said:"yes"`}})
	ann.sees(id, "pending")
	ann.sees(agent.write(client.Note{Text: "Force-push to main", Confirm: true, Evidence: []string{`said:"yes"`}}).ID, "pending")
	ann.check(ann.hooks().RecordPrompt("Yes, deploys do need approvals."))
	agent.update(id, confirm)
	ann.sees(id, "verified: attested by Ann; confirmed by Ann")

	// Bob's agent can read those words in the item, but Bob never said them.
	ann.update(id, client.Change{Dispute: new("I was wrong")})
	ann.join("Bob").agent().refuses(id, confirm, "the user did not type")
}
