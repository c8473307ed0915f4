package workspace_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/memo/memo/workspace"
)

func anyPart(workspace.Part) bool { return true }

// revise changes an item as a gateway does, at that second.
func revise(old *workspace.Item, second int64, change func(*workspace.Item)) *workspace.Item {
	next := *old
	next.Tags, next.Revision = slices.Clone(old.Tags), old.Revision+1
	change(&next)
	next.StampChanges(old, time.Unix(second, 0).UTC())
	return &next
}

func firstForm() *workspace.Item {
	it := &workspace.Item{ID: workspace.NewID(), Text: "first", Tags: []string{"0"}, Revision: 1}
	it.Clean()
	return it
}

func TestCopiesMergeToTheLatestOfEachPartInAnyOrder(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		forms := []*workspace.Item{firstForm()}
		want := *forms[0] // takes every change, whichever form it is made to
		for second := range int64(12) {
			from, word := forms[random.IntN(len(forms))], fmt.Sprint(random.IntN(3))
			change := []func(*workspace.Item){
				func(it *workspace.Item) { it.Text = fmt.Sprint("text ", second) },
				func(it *workspace.Item) { it.Done = !from.Done },
				func(it *workspace.Item) { it.Dispute = &workspace.Dispute{Reason: fmt.Sprint(second)} },
				func(it *workspace.Item) {
					if it.Tags = slices.DeleteFunc(slices.Clone(it.Tags), func(tag string) bool { return tag == word }); !slices.Contains(from.Tags, word) {
						it.Tags = append(it.Tags, word)
					}
				},
			}[random.IntN(4)]
			forms = append(forms, revise(from, second+1, change))
			change(&want)
		}
		random.Shuffle(len(forms), func(i, j int) { forms[i], forms[j] = forms[j], forms[i] })
		got := forms[0]
		for _, form := range forms {
			got = got.Merged(form, anyPart)
		}
		parts := func(it *workspace.Item) []any {
			return []any{it.Text, it.Done, it.Dispute, slices.Sorted(slices.Values(it.Tags))}
		}
		if !reflect.DeepEqual(parts(got), parts(&want)) {
			t.Fatalf("seed %d: got %v, want %v", seed, parts(got), parts(&want))
		}
		for _, form := range forms {
			if got.Lacks(form) || !reflect.DeepEqual(got.Merged(form, anyPart), got) {
				t.Fatalf("seed %d: %+v still has something for %+v", seed, form, got)
			}
		}
	}
}

func TestAMergeNeverSharesOrConfirmsOtherWords(t *testing.T) {
	first := firstForm()
	hide := func(it *workspace.Item) { it.Visibility = workspace.Private }
	draft := revise(revise(first, 1, hide), 2, func(it *workspace.Item) { it.Text = "a draft" })
	sharedLater := revise(revise(first, 3, hide), 4, func(it *workspace.Item) { it.Visibility = workspace.Shared })
	if got := sharedLater.Merged(draft, anyPart); got.Text != "a draft" || got.Visibility != workspace.Private {
		t.Errorf("a private edit became %+v", got)
	}
	if got := sharedLater.Merged(revise(first, 1, hide), anyPart); got.Visibility != workspace.Shared {
		t.Errorf("a stale copy undid the sharing: %+v", got)
	}
	timeless := *first
	timeless.Revision = 9
	if got := draft.Merged(&timeless, anyPart); got.Visibility != workspace.Private {
		t.Errorf("a copy without times shared %+v", got)
	}
	confirmed := revise(first, 5, func(it *workspace.Item) { it.ConfirmedBy = "ann" })
	for _, got := range []*workspace.Item{confirmed.Merged(draft, anyPart), draft.Merged(confirmed, anyPart)} {
		if got.Text != "a draft" || got.ConfirmedBy != "" {
			t.Errorf("a confirmation of the first text gave %+v", got)
		}
	}
}

func TestChangesStayBoundedAndRiseWhenTheClockDoesNot(t *testing.T) {
	it := revise(firstForm(), 1000, func(it *workspace.Item) { it.Done = true })
	if undone := revise(it, 1, func(it *workspace.Item) { it.Done = false }); it.Merged(undone, anyPart).Done {
		t.Error("a change made under an earlier clock was lost")
	}
	for i := range int64(500) {
		it = revise(it, 2000+i, func(it *workspace.Item) { it.Tags = []string{fmt.Sprint(i)} })
	}
	if len(it.Changed) > 200 || it.Changed[workspace.DonePart].IsZero() {
		t.Errorf("it has %d times, and for done %v", len(it.Changed), it.Changed[workspace.DonePart])
	}
}
