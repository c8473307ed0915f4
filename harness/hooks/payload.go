package hooks

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"github.com/memo/memo/usage"
)

const maxPayload = 64 << 20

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

	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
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
	context string // for the model
	message string // for the user
}

func (r reply) write(out io.Writer, event string) error {
	type specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext,omitempty"`
	}
	var body struct {
		Message  string    `json:"systemMessage,omitempty"`
		Specific *specific `json:"hookSpecificOutput,omitempty"`
	}
	if body.Message = r.message; r.context != "" {
		body.Specific = &specific{event, r.context}
	} else if r.message == "" {
		return nil
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(body)
}
