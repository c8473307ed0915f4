package dialect

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/usage"
)

const copilotLog = "events.jsonl"

// copilotFolder returns the one that holds a folder for each session, or "".
func copilotFolder(getenv func(string) string) string {
	if getenv("COPILOT_HOME") == "" && home.User(getenv) == "" {
		return ""
	}
	return filepath.Join(cmp.Or(getenv("COPILOT_HOME"), filepath.Join(home.User(getenv), ".copilot")), "session-state")
}

// copilotTranscript is for the events before the first stop, which do not name it.
func copilotTranscript(session string, getenv func(string) string) string {
	if dir := copilotFolder(getenv); dir != "" && filepath.IsLocal(session) {
		return filepath.Join(dir, session, copilotLog)
	}
	return ""
}

func copilotSessions(getenv func(string) string) (sessions []usage.Session) {
	folders, _ := os.ReadDir(copilotFolder(getenv)) // one that is absent holds nothing to count
	for _, folder := range folders {
		path := copilotTranscript(folder.Name(), getenv)
		if _, err := os.Stat(path); err == nil {
			sessions = append(sessions, usage.Session{ID: folder.Name(), Transcript: path, Harness: copilotName})
		}
	}
	return sessions
}

func copilotTurns(row object) (turns []Turn) {
	data := parseObject(row.get("data").Raw)
	if row.get("agentId").Str != "" || data.get("parentToolCallId").Str != "" {
		return nil
	}
	switch id := data.get("toolCallId").Str; row.get("type").Str {
	case "user.message":
		if source := data.get("source").Str; (source == "" || source == "user") && !data.get("isAutopilotContinuation").Bool() {
			turns = speech("user", data.get("content").Str)
		}
	case "hook.end":
		if reason := stopReason(data); reason != "" {
			turns = []Turn{{Role: injected, Text: reason}}
		}
	case "assistant.message":
		if said := data.get("content").Str; said != "" {
			turns = speech("assistant", said)
		}
	case "tool.execution_start":
		turns = []Turn{{Role: Call, Call: copilotCall(id, data.get("toolName").Str, data.get("arguments"))}}
	case "tool.execution_complete":
		turns = []Turn{{Role: Result, Call: ToolCall{ID: id}, Result: copilotLoggedResult(data)}}
	}
	for i := range turns {
		turns[i].Time = row.get("timestamp").Time()
	}
	return turns
}

func copilotLoggedResult(data object) ToolResult {
	if success := data.get("success"); success.Exists() && !success.Bool() {
		return ToolResult{Failed: true, Output: data.get("error").Get("message").Str}
	}
	text := data.get("result").Get("content").Str
	if own, _, added := strings.Cut(text, `" succeeded. Additional guidance from `); added {
		text, _ = cutLastLine(own)
	}
	return copilotShellResult(text)
}

// stopReason returns what a stop hook told the agent to go on with, if a row says so.
func stopReason(data object) string {
	if data.get("hookType").Str != "agentStop" {
		return ""
	}
	return strings.TrimSpace(data.get("output").Get("reason").Str)
}

// copilotCounter has no state, since each request has one row with all of its counts.
type copilotCounter struct{}

func (*copilotCounter) count(line []byte, c *usage.Cursor, emit func(usage.Entry)) {
	if !bytes.Contains(line, []byte(`"session.usage_record"`)) && !bytes.Contains(line, []byte(`"session.start"`)) {
		return
	}
	row := parseObject(borrow(line))
	switch data := row.get("data"); row.get("type").Str {
	case "session.start":
		c.Model = usage.ModelName(text(data.Get("selectedModel")))
	case "session.usage_record":
		counts := parseObject(data.Get("usage").Raw)
		entry := usage.Entry{
			// A relay may give every request the same id, so the row's own counts too.
			ID:       hash(counts.get("apiCallId").Raw, row.get("id").Raw),
			Model:    usage.ModelName(text(counts.get("model"))),
			At:       millis(row.get("timestamp")),
			Subagent: row.get("agentId").Str != "" || counts.get("parentToolCallId").Str != "",
			Tokens:   withoutCache(tokens(counts, "inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")),
		}
		if entry.Sum() > 0 {
			emit(entry)
		}
	}
}
