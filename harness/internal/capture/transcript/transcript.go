// Package transcript reads the conversation out of Claude Code's and Codex's
// transcripts. It drops thinking, whatever a harness or a hook added, subagents,
// and all that memo's own tools were given or answered.
package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/harness/internal/tooluse"
	"github.com/memo/memo/harness/internal/typed"
)

// Role says what a Turn is.
type Role int

// The roles.
const (
	User Role = iota
	Agent
	Call
	Result
)

// A Turn is one piece of the conversation.
type Turn struct {
	Role Role
	Time time.Time // zero if not given
	Cwd  string    // likewise
	Text string

	ID     string      // ties a Result to its Call
	Use    tooluse.Use // of a Call
	Failed bool        // of a Result
	// Unsure marks a Result that has not failed, and is not known to have exited 0.
	Unsure bool
}

// Read visits the turns from offset to end, and returns the next offset. It stops
// before a line that is still being written, and before a call that has no result yet.
func Read(path string, offset, end int64, visit func(Turn)) (next int64, err error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return offset, nil // nothing was said, or it was cleaned up
	} else if err != nil {
		return offset, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return offset, err
	}
	if offset > info.Size() {
		offset = 0 // it was replaced
	}
	var held exchange
	lines := bufio.NewReader(io.NewSectionReader(file, offset, min(end, info.Size())-offset))
	for next = offset; ; {
		line, err := lines.ReadBytes('\n')
		var r row
		if json.Unmarshal(bytes.TrimPrefix(line, []byte("\ufeff")), &r) == nil {
			r.visit(held.add)
		} else if err != nil {
			return next, nil
		}
		if offset += int64(len(line)); len(held.open) == 0 {
			for _, turn := range held.turns {
				visit(turn)
			}
			held.turns, next = nil, offset
		}
	}
}

// An exchange holds turns back while calls are open.
type exchange struct {
	turns []Turn
	open  []string
}

func (e *exchange) add(t Turn) {
	switch e.turns = append(e.turns, t); t.Role {
	case Call:
		e.open = append(e.open, t.ID)
	case Result:
		e.open = slices.DeleteFunc(e.open, func(id string) bool { return id == t.ID })
	case User:
		e.open = nil // a session that was killed never got them
	}
}

// row is a line of either harness.
type row struct {
	Type      string `json:"type"`
	Timestamp string `json:"timestamp"`
	Cwd       string `json:"cwd"`

	Sidechain bool                  `json:"isSidechain"`
	Meta      bool                  `json:"isMeta"`
	Summary   bool                  `json:"isCompactSummary"`
	Origin    struct{ Kind string } `json:"origin"`
	Message   json.RawMessage       `json:"message"`
	Outcome   json.RawMessage       `json:"toolUseResult"`

	Payload json.RawMessage `json:"payload"` // Codex's
}

// block is a message or a piece of one, in either harness's words.
type block struct {
	Type, Role, Text, Name, ID, Arguments string
	Content, Input, Output                json.RawMessage

	UseID   string `json:"tool_use_id"`
	CallID  string `json:"call_id"`
	IsError bool   `json:"is_error"`
}

// blocks reads content that is a list or plain text.
func blocks(content json.RawMessage) (list []block) {
	var text string
	if json.Unmarshal(content, &text) == nil {
		return []block{{Type: "text", Text: text}}
	}
	_ = json.Unmarshal(content, &list)
	return list
}

func textOf(content json.RawMessage) string {
	var parts []string
	for _, b := range blocks(content) {
		parts = append(parts, b.Text)
	}
	return strings.Join(parts, "\n")
}

func (r *row) visit(visit func(Turn)) {
	var b block
	switch {
	case r.Sidechain || r.Meta || r.Summary:
		return
	case r.Type == "user" || r.Type == "assistant":
		_ = json.Unmarshal(r.Message, &b)
		b.Role, b.Type = r.Type, "message"
	case r.Type == "response_item":
		_ = json.Unmarshal(r.Payload, &b)
	}
	pieces := []block{b}
	if b.Type == "message" {
		pieces = blocks(b.Content)
	}
	for _, piece := range pieces {
		if turn, ok := r.turn(b.Role, &piece); ok {
			turn.Time, _ = time.Parse(time.RFC3339, r.Timestamp)
			turn.Cwd = r.Cwd
			visit(turn)
		}
	}
}

func (r *row) turn(role string, b *block) (Turn, bool) {
	switch b.Type {
	case "text", "input_text", "output_text":
		if role == "assistant" {
			return Turn{Role: Agent, Text: b.Text}, true
		}
		words := typed.Words(b.Text)
		return Turn{Role: User, Text: words}, role == "user" && words != "" && (r.Origin.Kind == "" || r.Origin.Kind == "human")
	case "tool_use", "custom_tool_call":
		return Turn{Role: Call, ID: cmp.Or(b.CallID, b.ID), Use: tooluse.Parse(b.Name, b.Input)}, true
	case "function_call":
		return Turn{Role: Call, ID: b.CallID, Use: tooluse.Parse(b.Name, json.RawMessage(b.Arguments))}, true
	case "tool_result":
		var outcome tooluse.Outcome
		_ = json.Unmarshal(r.Outcome, &outcome)
		return Turn{Role: Result, ID: b.UseID, Text: textOf(b.Content), Failed: b.IsError, Unsure: outcome.HidesStatus()}, true
	case "function_call_output", "custom_tool_call_output":
		text := textOf(b.Output)
		status, known := tooluse.ExitStatus(text)
		return Turn{Role: Result, ID: b.CallID, Text: text, Failed: status != 0 || strings.HasPrefix(text, "apply_patch verification failed"), Unsure: !known}, true
	}
	return Turn{}, false
}
