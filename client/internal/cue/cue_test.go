package cue_test

import (
	"testing"

	"github.com/memo/memo/client/internal/cue"
	"github.com/memo/memo/workspace"
)

func TestAPathMatchesByItsNameAndNotItsExtension(t *testing.T) {
	note := &workspace.Item{Text: "Totals are rounded to cents", Proof: workspace.Proof{Evidence: []string{"packages/src/cart.ts"}}}
	for prompt, want := range map[string]bool{
		"open packages/src/login.ts":    false,
		"round in packages/src/cart.ts": true,
	} {
		matcher := cue.New(prompt)
		matcher.Skim("id", []byte(note.Text+" "+note.Evidence[0]))
		if got := len(matcher.Candidates()) == 1 && matcher.Matches(note); got != want {
			t.Errorf("%q matches: %v, want %v", prompt, got, want)
		}
	}
}
