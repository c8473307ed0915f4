package capture

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/handover"
)

func TestWhatRemainsIsFoundHoweverItIsPut(t *testing.T) {
	for reply, want := range map[string]string{
		"12 of 15 done. Remaining: a.py, b.py and c.py.":                "Remaining: a.py, b.py and c.py.",
		"**Done**\n- a\n\n**Not done yet**\n- b\n- c\n\nShall I go on?": "Not done yet: b; c",
		"- [x] parser\n- [ ] printer":                                   "[ ] printer",
		"The parser works. The printer still needs its tests.":          "The printer still needs its tests.",
		"I converted the parser, but didn't get to the printer.":        "I converted the parser, but didn't get to the printer.",
		"Three are left:\n\n1. a\n2. b\n\nThe tests pass.":              "Three are left: a; b",
		"I renamed the remaining three. No references remain.":          "",
		"Done. The public API remains unchanged, and I haven't pushed.": "",
		"Fixed. The loop dropped the remaining bytes of each chunk.":    "",
		"All green. Remaining: none.":                                   "",
	} {
		if got := join(readMessage(reply, true).remaining); got != want {
			t.Errorf("%q gave %q", reply, got)
		}
	}
}

func TestAHandoverFitsItsNoteAndKeepsWhatRemains(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(most int) string { return strings.Repeat("é", 1+random.IntN(most)) }
	for range 50 {
		work := task{Goals: []string{text(900), text(900), text(900)}, Done: []string{text(900), text(900)}, Remaining: text(maxRemaining)}
		for i := range random.IntN(60) {
			work.Changed = append(work.Changed, fmt.Sprint(text(90), i))
		}
		h := work.handover(text(maxReasoning))
		if n := utf8.RuneCountInString(h.String()); n > workspace.MaxText || !strings.HasPrefix(h.Remaining, work.Remaining) || handover.Parse(h.String()) != h {
			t.Fatalf("%d characters: %+v", n, h)
		}
	}
}

func TestOnlyAnEditCanFinishWhatRemains(t *testing.T) {
	for editedAt, want := range []string{"Remaining: the docs.", ""} {
		e := exchange{messages: []string{"Remaining: the docs.", "Done."}, replied: true, worked: true, edited: true, editedAt: editedAt}
		if got := join(e.outcome(true).remaining); got != want {
			t.Errorf("with an edit after %d messages, %q remains", editedAt, got)
		}
	}
}

func TestTheUserMayFinishTheWorkByHand(t *testing.T) {
	for typed, want := range map[string]bool{
		"I finished the CSV export myself. Bump the version.": true,
		"fyi the download route is done":                      true,
		"I finished the login page.":                          false,
		"I finished half of the CSV export.":                  false,
		"Tell me when the CSV export is done.":                false,
		"So the CSV export is done?":                          false,
	} {
		if got := finishes(readPrompt(typed, false).finished, "Add CSV export for reports.", "The download route still needs wiring."); got != want {
			t.Errorf("%q gave %v", typed, got)
		}
	}
}
