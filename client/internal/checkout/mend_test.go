package checkout_test

import (
	"slices"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func TestATeammatesAgentRepinsForOldCodeAndNewAndCanUndoIt(t *testing.T) {
	ann := newShop(t)
	id := ann.write(client.Note{Text: "Halves round up", Evidence: []string{taxRound}}).ID
	bob := ann.join("Bob").agent()
	bob.refuses(id, client.Change{UndoRepin: true}, "no repin to undo")
	bob.replace(taxFile, "cents + 0.5", "0.5 + cents")
	bob.Git("commit", "-qam", "Reorder")
	bob.update(id, client.Change{Repin: true, Text: new("Halves round up"), Evidence: &[]string{taxRound}})
	bob.sees(id, "verified")
	ann.sees(id, "verified")
	history := must(ann.memo.History(t.Context(), id))
	if last := history[len(history)-1]; last.Action != "pinned" || last.Member != "Bob" || last.Agent == "" {
		t.Errorf("the history ends with %+v", last)
	}
	ann.update(id, client.Change{UndoRepin: true})
	bob.sees(id, "stale")
	ann.sees(id, "verified")
}

func TestARepinAfterACalleeChangedClearsTheCaveatOnBothSides(t *testing.T) {
	ann := newShop(t)
	id := ann.write(client.Note{Text: "The total is a count", Evidence: []string{cartTotal}}).ID
	bob := ann.join("Bob").agent()
	bob.replace(taxFile, "0.5", "0.4")
	if len(bob.sees(id, "verified").Caveats) == 0 {
		t.Fatal("there is no caveat")
	}
	bob.update(id, client.Change{Repin: true})
	if caveats := slices.Concat(bob.sees(id, "verified").Caveats, ann.sees(id, "verified").Caveats); len(caveats) > 0 {
		t.Errorf("the caveats are %q", caveats)
	}
}

func TestNoAgentPinsTheSameWordsOnceATermHasGone(t *testing.T) {
	ann := newShop(t)
	const text = "The rate is 0.2"
	evidence, agent := []string{"src/tax.ts#rate"}, ann.agent()
	id := ann.write(client.Note{Text: text, Evidence: evidence}).ID
	bob := ann.join("Bob").agent()
	ann.replace(taxFile, "0.2", "0.3")
	bob.replace(taxFile, "0.2", "0.3")
	ann.check(ann.hooks().RecordPrompt(text))
	for _, change := range []client.Change{
		{Repin: true}, {Evidence: &[]string{"deploy.yml"}}, {Text: new("the rate is 0.2!")},
		{Confirm: new(true), Evidence: &[]string{`said:"` + text + `"`}},
	} {
		agent.refuses(id, change, "`0.2`")
	}
	agent.write(client.Note{Text: text, Evidence: evidence})
	bob.refuses(id, client.Change{Text: new("the rate is 0.2!")}, "correct its text, or supersede it")
	agent.refuses(id, client.Change{Text: new("Tax is 0.2 of the price")}, "still says `0.2`")
	bob.refuses(id, client.Change{Text: new("Tax is 0.2 of the price")}, "still says `0.2`")
	for _, words := range []string{text + "!", "Tax is 0.2 of the price"} {
		if w, err := bob.memo.Note(t.Context(), client.Note{Text: words, Evidence: evidence, Edges: supersedes(id)}); err == nil {
			t.Errorf("%q is %s", words, w.State)
		}
	}
	ann.refuses(id, client.Change{Repin: true}, "`0.2`")
	ann.sees(id, "stale")
	ann.update(id, client.Change{Confirm: new(true)})
	ann.sees(id, "verified")
}

func TestAnAgentsCorrectionOfATeammatesNoteSupersedesIt(t *testing.T) {
	ann := newShop(t)
	ann.check(ann.hooks().RecordCommand("npm test"))
	old := ann.write(client.Note{Text: "The rate is 0.2", Type: workspace.Gotcha, Tags: []string{"tax"}, Evidence: []string{"src/tax.ts#rate", "ran:npm test"}})
	bob, cat := ann.join("Bob").agent(), ann.join("Cat").agent()
	bob.replace(taxFile, "0.2", "0.3")
	bob.push()
	correction := client.Change{Text: new("The rate is 0.3")}
	bob.refuses(old.ID, client.Change{Text: correction.Text, Evidence: &[]string{"gone.ts"}}, "does not exist")
	got := must(bob.memo.Update(t.Context(), old.ID, correction))
	if got.ID == old.ID || got.Author != "Bob" || got.State != workspace.Verified || got.Type != old.Type ||
		!slices.Equal(got.Tags, old.Tags) || !slices.Equal(got.Evidence, old.Evidence[:1]) {
		t.Errorf("the correction is %+v", got)
	}
	if kept := bob.sees(old.ID, "superseded"); kept.Text != old.Text || kept.Revision != 1 {
		t.Errorf("the old note is %+v", kept)
	}
	ann.sees(old.ID, "verified")
	ann.sees(got.ID, "elsewhere")

	cat.pull()
	if same := must(cat.memo.Update(t.Context(), old.ID, correction)); same.ID != got.ID {
		t.Errorf("the same correction made %+v", same)
	}
	cat.refuses(old.ID, client.Change{Text: new("Tax is 30%")}, "replaced by "+workspace.ShortID(got.ID))
}

func TestACorrectionOfADiscardedEditGivesWayToTheOriginal(t *testing.T) {
	ann := newShop(t)
	id := ann.write(client.Note{Text: "The rate is 0.2", Evidence: []string{"src/tax.ts#rate"}}).ID
	bob := ann.join("Bob").agent()
	bob.replace(taxFile, "0.2", "0.3")
	first := must(bob.memo.Update(t.Context(), id, client.Change{Text: new("The rate is 0.3")})).ID
	bob.replace(taxFile, "0.3", "0.4")
	bob.write(client.Note{Text: "The rate is 0.4", Evidence: []string{"src/tax.ts#rate"}, Edges: supersedes(first)})
	bob.sees(id, "superseded")
	bob.Git("checkout", ".")
	bob.sees(id, "verified")
}

func TestAStaleNoteIsNotServedOnlyForBeingInAChangedFile(t *testing.T) {
	ann := newShop(t)
	ann.write(client.Note{Text: "Halves go upwards", Evidence: []string{taxRound}})
	ann.replace(taxFile, "0.5", "0.4")
	for task, want := range map[string]int{"write a haiku about bananas": 0, "halves": 1, "tidy " + taxFile: 1} {
		if got := must(ann.memo.Lens(t.Context(), client.LensRequest{Task: task, Fresh: true})); len(got.Rechecks) != want {
			t.Errorf("for %q: %s", task, got.Text)
		}
	}
}

func TestAConstantLeadsToTheNotesThatRestOnIt(t *testing.T) {
	ann := newUploader(t)
	ann.write(client.Note{Text: "It gives up early", Evidence: []string{upload}})
	ann.replace("limits.ts", "+ 1", "+ 2")
	ann.push()
	if got := must(ann.memo.Context(t.Context(), "raise MAX_TRIES", 0)); len(got.Rechecks) != 1 {
		t.Errorf("the lens is %s", got.Text)
	}
	if got := must(ann.hooks().Remind(t.Context(), client.Agent{Session: "s"}, client.Cue{Paths: []string{"limits.ts"}, Limit: 5})); len(got) != 1 {
		t.Errorf("the hook found %+v", got)
	}
}
