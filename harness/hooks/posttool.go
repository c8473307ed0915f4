package hooks

import (
	"context"
	"encoding/json"

	"github.com/memo/memo/usage"
)

type bashInput struct {
	Command    string `json:"command"`
	Background bool   `json:"run_in_background"`
}

// bashResponse is Claude Code's. Codex sends bare text, without the exit status.
type bashResponse struct {
	Stdout         *string `json:"stdout"`
	Interrupted    bool    `json:"interrupted"`
	BackgroundTask string  `json:"backgroundTaskId"`
	// Excuse is set when a status other than 0 is passed off as success, as for a
	// grep without a match.
	Excuse string `json:"returnCodeInterpretation"`
}

func (c *call) postToolUse(context.Context) error {
	var input bashInput
	var response bashResponse
	if c.Tool != "Bash" || c.Harness != usage.Claude || json.Unmarshal(c.Input, &input) != nil || json.Unmarshal(c.Response, &response) != nil {
		return nil
	}
	if c.strayed || input.Background || response.Stdout == nil || response.Interrupted || response.BackgroundTask != "" || response.Excuse != "" {
		return nil
	}
	return c.clone.RecordCommand(input.Command)
}
