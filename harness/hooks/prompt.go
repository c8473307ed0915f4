package hooks

import (
	"context"

	"github.com/memo/memo/harness/internal/typed"
)

func (c *call) userPromptSubmit(context.Context) error {
	words := typed.Words(c.Prompt)
	if byUser := c.Source == "" || c.Source == "user" || c.Source == "sdk"; !byUser || c.Subagent != "" || words == "" {
		return nil
	}
	return c.clone.RecordPrompt(words)
}
