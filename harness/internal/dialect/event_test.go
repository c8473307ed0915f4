package dialect

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func decode(t *testing.T, d *Dialect, name, payload string) Event {
	t.Helper()
	hook, known := d.Hook(name)
	if !known {
		t.Fatalf("%s has no %s", d.Name, name)
	}
	e, err := d.Decode(hook, []byte(payload), func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestPayloadsBecomeNeutralEvents(t *testing.T) {
	const bash = `{"tool_name":"Bash","tool_input":{"command":"make"},`
	const patch = `"*** Begin Patch\n*** Update File: a.go\n-old\n+new\n"`
	ran, patched := ToolCall{Command: "make"}, ToolCall{Edits: []Edit{{"a.go", "old\n", "new\n"}}}
	for _, c := range []struct {
		harness, event, payload string
		want                    Event
	}{
		{"claude", "SessionStart", `{"session_id":"s","source":"compact","model":"m"}`, Event{Session: "s", Model: "m", Compacted: true}},
		{"claude", "SessionEnd", `{"reason":"clear"}`, Event{Cleared: true}},
		{"claude", "UserPromptSubmit", `{"prompt":"<system-reminder>no</system-reminder>\nyes"}`, Event{Prompt: "yes"}},
		{"claude", "UserPromptSubmit", `{"prompt":"no","source":"loop_wakeup"}`, Event{}},
		{"claude", "PostToolUse", bash + `"tool_response":{"stdout":"ok"}}`,
			Event{Call: ran, Result: ToolResult{ExitCode: new(0), Output: "ok", Shown: ClaudeOutputLimit}}},
		{"claude", "PostToolUse", bash + `"tool_response":{"stdout":"","persistedOutputPath":"/all"}}`,
			Event{Call: ran, Result: ToolResult{ExitCode: new(0), OutputFile: "/all", Shown: ClaudePreviewLimit}}},
		{"claude", "PostToolUse", bash + `"tool_response":{"stdout":"","isImage":true}}`, Event{Call: ran, Result: ToolResult{ExitCode: new(0)}}},
		{"claude", "PostToolUse", bash + `"tool_response":{"stdout":"","backgroundTaskId":"b"}}`, Event{Call: ran}},
		{"claude", "PostToolUse", `{"tool_name":"Write","tool_input":{"file_path":"a.go","content":"new"},"tool_response":{"type":"create","originalFile":null}}`,
			Event{Call: ToolCall{Edits: []Edit{{"a.go", "", "new"}}}, Result: ToolResult{Original: new("")}}},
		{"claude", "PostToolUseFailure", bash + `"error":"Exit code 2\nno"}`, Event{Call: ran, Result: ToolResult{Failed: true, ExitCode: new(2), Output: "Exit code 2\nno"}}},
		{"claude", "PostToolUseFailure", bash + `"error":"Exit code 130","is_interrupt":true}`, Event{Call: ran, Result: ToolResult{Failed: true, Output: "Exit code 130"}}},
		{"codex", "PostToolUse", bash + `"turn_id":"t","tool_response":"{\"stdout\":\"ok\"}"}`, Event{Call: ran}},
		{"codex", "PreToolUse", `{"turn_id":"t","tool_name":"apply_patch","tool_input":{"command":` + patch + `}}`, Event{Call: patched}},
		{"codex", "SessionStart", `{"transcript_path":"/rollout-1.jsonl"}`, Event{Transcript: "/rollout-1.jsonl"}},
	} {
		got := decode(t, Detect("", []byte(c.payload), func(string) string { return "" }), c.event, c.payload)
		c.want.Harness = c.harness
		if diff := cmp.Diff(c.want, got, cmpopts.IgnoreFields(Event{}, "Hook", "Agent", "payload")); diff != "" {
			t.Errorf("%s %s:\n%s", c.event, c.payload, diff)
		}
	}
}

func TestRepliesHaveClaudeCodesShape(t *testing.T) {
	e := decode(t, Claude(), "PostToolUse", `{"tool_response":{"stdout":"long","stderr":"e"}}`)
	for reply, want := range map[Reply]string{
		{}:                              "",
		{Context: "a->b", Message: "m"}: `{"hookSpecificOutput":{"additionalContext":"a->b","hookEventName":"PostToolUse"},"systemMessage":"m"}`,
		{Continue: "mend"}:              `{"decision":"block","reason":"mend"}`,
		{Output: "short"}:               `{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":{"interrupted":false,"stderr":"e","stdout":"short"}}}`,
	} {
		if got, err := Claude().Encode(e, reply); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%+v gives %s, %v", reply, got, err)
		}
	}
}

func TestAnEventIsFoundInEachSpelling(t *testing.T) {
	d := &Dialect{Hooks: []Hook{{Name: "agentStop", Aliases: []string{"Stop"}, Kind: Stop}}}
	for name, want := range map[string]Kind{"agentStop": Stop, "Stop": Stop, "stop": 0} {
		if hook, known := d.Hook(name); hook.Kind != want || known != (hook.Name == name) {
			t.Errorf("%s gives %+v, %v", name, hook, known)
		}
	}
}

func TestADialectWithHooksCanAnswerThem(t *testing.T) {
	for _, d := range All() {
		for _, hook := range d.Hooks {
			e := decode(t, d, hook.Name, "{}")
			if got, err := d.Encode(e, Reply{Context: "a note"}); e.Kind == 0 || hook.MaxText > 0 && !strings.Contains(string(got), "a note") {
				t.Errorf("%s answers %+v with %s, %v", d.Name, hook, got, err)
			}
		}
	}
}
