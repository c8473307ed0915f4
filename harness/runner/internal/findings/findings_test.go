package findings_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/memo/memo/harness/runner/internal/findings"
	"github.com/memo/memo/workspace"
)

func show(answer string, guess bool) string {
	var shown []string
	for _, n := range findings.Extract(answer, guess) {
		shown = append(shown, strings.TrimSpace(fmt.Sprint(n.Type, " ", n.Text, " ", n.Evidence)))
	}
	return strings.Join(shown, " | ")
}

func TestFindingsAreReadAsModelsWriteThem(t *testing.T) {
	const cents = "Totals are kept in cents. [a.ts#total]"
	for answer, want := range map[string]string{
		"Done.\nFINDING: Totals are kept in cents.\nEVIDENCE: a.ts#total":                                            cents,
		"1. **Finding 1:** Totals are kept in cents.\r\n   - **Evidence**: `a.ts#total()`.\r\n":                      cents,
		"FINDING: Totals are kept in cents. (Evidence: see a.ts#total)":                                              cents,
		"```\nFINDING: Totals are kept in cents.\nEVIDENCE: a.ts#total\n```":                                         cents,
		"FINDING:\nTotals are kept in cents.\nEVIDENCE:\na.ts#total\nThat is all, e.g. b.ts":                         cents,
		"## Findings:\n- Totals are kept in cents.\n  Evidence:\n  - a.ts#total\n- Two is short.":                    cents + " | Two is short. []",
		`{"name": "memo_note", "arguments": {"text": "Totals are kept in cents.", "evidence": ["a.ts#total"]}}`:      cents,
		"```json\n{\"findings\": [{\"finding\": \"Totals are kept in cents.\", \"evidence\": \"a.ts#total\"}]}\n```": cents,
		"Gotcha: Three replicas.\nEvidence: deploy.yml:\"replicas: 3\", a.ts:4-9":                                    `gotcha Three replicas. [deploy.yml:"replicas: 3" a.ts:4-9]`,
		"FINDING: Same.\nEVIDENCE: N/A\nFINDING: Same.\nEVIDENCE: the code":                                          "Same. []",

		"Sure! Here is what I found:\n\n- The sum is made in `a.ts#total`,\n  in cents.\n- Short.\n- Is it rounded anywhere at all?": "The sum is made in `a.ts#total`, in cents. [a.ts#total]",
		"Sure! Totals are kept in cents.\n\n```diff\n- a line that the patch takes away\n```\nLet me know if you need more.":         "Totals are kept in cents. []",

		"The code is fine as far as I can tell.\nFINDING: none":                 "",
		"FINDING: the claim, and why it matters\nEVIDENCE: path/to/file#Symbol": "",
		"> FINDING: Quoted from another task.":                                  "",
		`{"name": "read_file", "arguments": {"path": "a long name of a file"}}`: "",
	} {
		if got := show(answer, true); got != want {
			t.Errorf("%q\n got %s\nwant %s", answer, got, want)
		}
	}
	if got := show("Totals are kept in cents.", false); got != "" {
		t.Errorf("guessed %s unasked", got)
	}
}

func TestWhatIsExtractedCanBeWritten(t *testing.T) {
	pieces := []string{"FINDING:", "Evidence:", "\n", "\n", " ", "- ", "```", "a.ts#f", `"`, ":", "calls:", "->", "{", "}", "[", "]", "Sure", ". ", "缓存", "some plain words", "#", "*"}
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		var answer strings.Builder
		for range random.IntN(25) {
			answer.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, n := range findings.Extract(answer.String(), true) {
			found++
			for _, e := range n.Evidence {
				if _, err := workspace.ParseEvidence(e); err != nil || strings.TrimSpace(n.Text) == "" {
					t.Fatalf("%q gave %+v: %v", &answer, n, err)
				}
			}
		}
	}
	if found < 500 {
		t.Errorf("only %d findings were tried", found)
	}
}
