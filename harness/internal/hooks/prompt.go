package hooks

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/typed"
)

const (
	notesForPrompt = 3

	nudge = `memo: if the user wants something kept, save it with memo_note, with their words as said:"..." evidence. ` +
		`If they mean earlier work, look it up with memo_search.`
)

func (c *call) userPromptSubmit(ctx context.Context) error {
	words := typed.Words(c.Prompt)
	if byUser := c.Source == "" || c.Source == "user" || c.Source == "sdk"; !byUser || c.Subagent != "" || words == "" {
		return nil
	}
	var errs []error
	if c.settings.On(settings.Record) {
		errs = append(errs, c.clone.RecordPrompt(words))
	}
	lower := strings.ToLower(words)
	mentions := func(word string) bool { return word != "" && strings.Contains(lower, strings.ToLower(word)) }
	if c.settings.On(settings.Nudge) && slices.ContainsFunc(c.settings.NudgeWords, mentions) {
		c.tell(nudge)
	}
	if c.settings.On(settings.Prompts) {
		errs = append(errs, c.remind(ctx, "Notes from memo that match this prompt", client.Cue{Words: words, Limit: notesForPrompt}))
	}
	return errors.Join(errs...)
}
