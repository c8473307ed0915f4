package dialect

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/memo/memo/usage"
)

type payloadCase struct {
	event, payload string
	want           Event
}

func expectEvents(t *testing.T, d *Dialect, cases []payloadCase) {
	t.Helper()
	for _, c := range cases {
		ignored := cmpopts.IgnoreFields(Event{}, "Hook", "Harness", "Agent", "OwnTranscript", "Used.ID", "payload")
		if diff := cmp.Diff(c.want, decode(t, d, c.event, c.payload), ignored); diff != "" {
			t.Errorf("%s %s:\n%s", c.event, c.payload, diff)
		}
	}
}

func TestCopilotsPayloads(t *testing.T) {
	bash := func(text string) string {
		return `{"toolName":"bash","toolArgs":{"command":"make"},"toolResult":{"resultType":"success","textResultForLlm":"` + text + `"}}`
	}
	const (
		passed = `\n<shellId: 1 completed with exit code 0>`
		large  = `Output too large to read at once (21 KB). Saved to: `
		saved  = large + `/tmp/1-copilot-tool-output-2.txt\nConsider grep.\n\nPreview (first 500 chars):\nok` + passed
	)
	ran, edited := ToolCall{Command: "make"}, ToolCall{Edits: []Edit{{"a.go", "old", "new"}}}
	shown := func(code int, output string) ToolResult {
		return ToolResult{Failed: code != 0, ExitCode: &code, Output: output, Shown: copilotOutputLimit}
	}
	expectEvents(t, copilot(), []payloadCase{
		{"postToolUse", bash("ok" + passed), Event{Call: ran, Result: shown(0, "ok")}},
		{"postToolUse", bash(passed + `\n<shellId: 1 completed with exit code 3>`), Event{Call: ran, Result: shown(3, "\n<shellId: 1 completed with exit code 0>")}},
		{"postToolUse", bash(`done with exit code 0`), Event{Call: ran, Result: ToolResult{Output: "done with exit code 0"}}},
		{"postToolUse", bash(`<command started in background with shellId: 2>`), Event{Call: ran, Result: ToolResult{Output: "<command started in background with shellId: 2>"}}},
		{"postToolUse", bash(saved), Event{Call: ran, Result: ToolResult{
			ExitCode: new(0), Output: "ok", OutputFile: "/tmp/1-copilot-tool-output-2.txt", Shown: len(saved) - strings.Count(saved, `\n`),
		}}},
		{"postToolUse", bash(large + "/etc/passwd" + passed), Event{Call: ran, Result: shown(0, large+"/etc/passwd")}},
		{"PostToolUse", `{"session_id":"s","tool_name":"Bash","tool_input":{"command":"make"},"tool_result":{"result_type":"success","text_result_for_llm":"ok` + passed + `"}}`,
			Event{Session: "s", Call: ran, Result: shown(0, "ok")}},
		{"postToolUseFailure", `{"toolName":"view","toolArgs":{"path":"a.go"},"error":"no"}`, Event{Call: ToolCall{Read: "a.go"}, Result: ToolResult{Failed: true, Output: "no"}}},
		{"preToolUse", `{"toolName":"edit","toolArgs":"{\"path\":\"a.go\",\"old_str\":\"old\",\"new_str\":\"new\"}"}`, Event{Call: edited}},
		{"preToolUse", `{"toolName":"apply_patch","toolArgs":"*** Begin Patch\n*** Update File: a.go\n-old"}`, Event{Call: ToolCall{Edits: []Edit{{"a.go", "old", ""}}}}},
		{"userPromptSubmitted", `{"sessionId":"s","prompt":"go"}`, Event{Session: "s", Prompt: "go"}},
		{"userPromptSubmitted", `{"prompt":"` + MendRequest + ` Mend each.\nAlways use yarn."}`, Event{}},
		{"agentStop", `{"sessionId":"a","agentId":"a","parentAgentId":"s","transcriptPath":"/t"}`, Event{Session: "s", Subagent: "a", Transcript: "/t", Continued: true}},
		{"preToolUse", `{"toolName":"task","toolArgs":{"agent_type":"explore","prompt":"look"}}`, Event{Call: ToolCall{Delegation: Delegation{"explore", "look"}}}},
		{"subagentStop", `{"sessionId":"s","agentId":"a","agentType":"explore","response":"found"}`, Event{Session: "s", Subagent: "a", SubagentType: "explore", Answer: "found"}},

		// VS Code
		{"preToolUse", `{"sessionId":"s","tool_name":"replace_string_in_file","tool_input":{"filePath":"a.go","oldString":"old","newString":"new"}}`, Event{Session: "s", Call: edited}},
		{"PostToolUse", `{"tool_name":"run_in_terminal","tool_input":{"command":"make"},"tool_response":"ok"}`, Event{Call: ran}},
	})
}

func TestCopilotsReplies(t *testing.T) {
	for _, c := range []struct {
		event, payload string
		reply          Reply
		want           string
	}{
		{"sessionStart", `{}`, Reply{Context: "c"}, `{"additionalContext":"c"}`},
		{"PreToolUse", `{}`, Reply{Context: "c"}, `{"additionalContext":"c","hookSpecificOutput":{"additionalContext":"c","hookEventName":"PreToolUse"}}`},
		{"agentStop", `{}`, Reply{Continue: "m"}, `{"decision":"block","reason":"m"}`},
		{"agentStop", `{"hookEventName":"Stop"}`, Reply{Continue: "m"},
			`{"decision":"block","hookSpecificOutput":{"decision":"block","hookEventName":"Stop","reason":"m"},"reason":"m"}`},
		{"postToolUse", `{"toolResult":{"textResultForLlm":"long\n<shellId: 1 completed with exit code 0>"}}`, Reply{Output: "short\n"},
			`{"modifiedResult":{"resultType":"success","textResultForLlm":"short\n<shellId: 1 completed with exit code 0>"}}`},
	} {
		if got, err := copilot().Encode(decode(t, copilot(), c.event, c.payload), c.reply); err != nil || strings.TrimSpace(string(got)) != c.want {
			t.Errorf("%s %+v gives %s, %v", c.event, c.reply, got, err)
		}
	}
}

func TestWhoStartedClaudeCodesHook(t *testing.T) {
	const own = `{"session_id":"s","transcript_path":"/p/s.jsonl"}`
	for _, c := range []struct{ payload, variable, want string }{
		{own, "", "claude"},
		{own, "COPILOT_CLI", "claude"},
		{own, "CURSOR_VERSION", "claude"},
		{`{"session_id":"s","timestamp":"2026-12-25T12:00:00Z"}`, "CURSOR_VERSION", "copilot"},
		{`{"session_id":"s"}`, "COPILOT_CLI", "copilot"},
		{`{"session_id":"s","conversation_id":"s","transcript_path":"/p/s.jsonl"}`, "COPILOT_CLI", "cursor"},
		{`{"session_id":"s"}`, "CURSOR_VERSION", "cursor"},
	} {
		getenv := func(name string) string { return map[string]string{c.variable: "1"}[name] }
		if got := Detect("claude", []byte(c.payload), getenv).Name; got != c.want {
			t.Errorf("%s with %q is taken for %s", c.payload, c.variable, got)
		}
	}
}

// copilotRows are as Copilot CLI 1.0.102 writes them, without the fields that memo ignores.
const copilotRows = `{"type":"session.start","data":{"selectedModel":"m"}}
{"type":"user.message","data":{"content":"Fix it","transformedContent":"Fix it\n\nAlways use yarn"}}
{"type":"session.usage_record","data":{"usage":{"model":"m","inputTokens":111,"outputTokens":5,"cacheReadTokens":100,"cacheWriteTokens":10,"apiCallId":"x"}},"id":"1"}
{"type":"assistant.message","data":{"content":"Looking."}}
{"type":"tool.execution_start","data":{"toolCallId":"c","toolName":"bash","arguments":{"command":"make"}}}
{"type":"tool.execution_complete","data":{"toolCallId":"c","success":true,"result":{"content":"boom\n<shellId: 0 completed with exit code 3>\n\nTool \"bash\" succeeded. Additional guidance from postToolUse hooks:\nA fix"}}}
{"type":"user.message","data":{"content":"Always use bun","source":"agent-s"},"agentId":"a"}
{"type":"session.usage_record","data":{"usage":{"model":"m","inputTokens":2,"outputTokens":7,"apiCallId":"x"}},"agentId":"a","id":"2"}
{"type":"user.message","data":{"content":"Always use deno","source":"skill-js"}}
{"type":"hook.end","data":{"hookType":"agentStop","output":{"decision":"block","reason":"Always sign"}}}
{"type":"user.message","data":{"content":"Always sign"}}
`

func TestCopilotsTranscript(t *testing.T) {
	dir := t.TempDir()
	getenv := func(name string) string { return map[string]string{"COPILOT_HOME": dir}[name] }
	path := copilotTranscript("s", getenv)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(copilotRows), 0o600)); err != nil {
		t.Fatal(err)
	}
	equal := func(want, got any, err error) {
		t.Helper()
		if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(usage.Entry{}, "ID")); diff != "" || err != nil {
			t.Errorf("%v\n%s", err, diff)
		}
	}

	var turns []Turn
	_, err := copilot().Turns(path, 0, math.MaxInt64, func(turn Turn) { turns = append(turns, turn) })
	equal([]Turn{
		{Role: User, Text: "Fix it"},
		{Role: Agent, Text: "Looking."},
		{Role: Call, Call: ToolCall{ID: "c", Command: "make"}},
		{Role: Result, Call: ToolCall{ID: "c"}, Result: ToolResult{Failed: true, ExitCode: new(3), Output: "boom"}},
	}, turns, err)

	var entries []usage.Entry
	_, err = Sources()["copilot"].Read(path, &usage.Cursor{}, usage.All, func(e usage.Entry) { entries = append(entries, e) })
	equal([]usage.Entry{
		{Model: "m", Tokens: usage.Tokens{Input: 1, Output: 5, CacheRead: 100, CacheWrite: 10}},
		{Model: "m", Tokens: usage.Tokens{Input: 2, Output: 7}, Subagent: true},
	}, entries, err)
	equal(true, entries[0].ID != entries[1].ID, nil)
	equal([]usage.Session{{ID: "s", Transcript: path, Harness: "copilot"}}, FindSessions(getenv), nil)

	hook, _ := copilot().Hook("userPromptSubmitted")
	for prompt, want := range map[string]string{"Always sign": "", "Always sign twice": "Always sign twice"} {
		e, err := copilot().Decode(hook, []byte(`{"sessionId":"s","prompt":"`+prompt+`"}`), getenv)
		equal(want, e.Prompt, err)
	}
}
