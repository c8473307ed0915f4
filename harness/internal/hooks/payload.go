package hooks

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"github.com/memo/memo/usage"
)

const (
	// maxPayload bounds memory: decoding takes several times a payload's size.
	maxPayload = 16 << 20
	// maxContext is in bytes, which are never fewer than the characters that Claude
	// Code counts. Past 10,000 of those its model gets only a preview.
	maxContext = 9500
)

// payload holds the fields of every event that memo reads.
type payload struct {
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Model      string `json:"model"`
	Turn       string `json:"turn_id"`  // Codex only
	Subagent   string `json:"agent_id"` // empty on the main thread
	// Source says why a session starts, or who wrote a prompt.
	Source string `json:"source"`
	Prompt string `json:"prompt"`
	Reason string `json:"reason"` // why a session ends
	// Continued is set when a Stop hook has already kept this turn going.
	Continued bool `json:"stop_hook_active"`

	Call        string          `json:"tool_use_id"`
	Tool        string          `json:"tool_name"`
	Input       json.RawMessage `json:"tool_input"`
	Response    json.RawMessage `json:"tool_response"`
	Failure     string          `json:"error"`
	Interrupted bool            `json:"is_interrupt"`
}

func (p *payload) likelyHarness() string {
	if p.Turn != "" || strings.HasPrefix(filepath.Base(p.Transcript), "rollout-") {
		return usage.Codex
	}
	return usage.Claude
}

// reply is what a hook tells the harness. It has no way to decide on a
// permission or to change a tool's input.
type reply struct {
	context string      // for the model
	message string      // for the user
	output  *bashOutput // in place of a command's
	request string      // that the agent goes on to deal with, instead of stopping
}

type bashOutput struct {
	Stdout      string `json:"stdout"`
	Stderr      string `json:"stderr"`
	Interrupted bool   `json:"interrupted"`
}

func (r reply) write(out io.Writer, event string) error {
	if r == (reply{}) {
		return nil
	}
	type specific struct {
		Event   string      `json:"hookEventName"`
		Context string      `json:"additionalContext,omitempty"`
		Output  *bashOutput `json:"updatedToolOutput,omitempty"`
	}
	var body struct {
		Message  string    `json:"systemMessage,omitempty"`
		Decision string    `json:"decision,omitempty"`
		Reason   string    `json:"reason,omitempty"`
		Specific *specific `json:"hookSpecificOutput,omitempty"`
	}
	if body.Message, body.Reason = r.message, r.request; r.request != "" {
		body.Decision = "block"
	}
	if r.context != "" || r.output != nil {
		body.Specific = &specific{event, r.context, r.output}
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(body)
}
