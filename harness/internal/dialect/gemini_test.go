package dialect

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/memo/memo/usage"
)

func TestGeminisExitCodeIsBelowTheOutput(t *testing.T) {
	const pgid = "\nProcess Group PGID: 7"
	for _, c := range []struct {
		told, shown string
		want        ToolResult
	}{
		{"Output: ok" + pgid, `"ok"`, ToolResult{ExitCode: new(0), Output: "ok"}},
		{"Output: no\nExit Code: 3" + pgid, `"no"`, ToolResult{Failed: true, ExitCode: new(3), Output: "no"}},
		{"Output: no\nExit Code: 3" + pgid, `[[{"text":"no"}]]`, ToolResult{Failed: true, ExitCode: new(3), Output: "no"}},
		{"Output: (empty)\nExit Code: 1" + pgid, `"Command exited with code: 1"`, ToolResult{Failed: true, ExitCode: new(1)}},
		{"Output: ok\nExit Code: 7" + pgid, `"ok\nExit Code: 7"`, ToolResult{ExitCode: new(0), Output: "ok\nExit Code: 7"}},
		{"Output: a\nExit Code: 0\nExit Code: 2" + pgid, `"a\nExit Code: 0"`, ToolResult{Failed: true, ExitCode: new(2), Output: "a\nExit Code: 0"}},
		{"Output: no\nExit Code: 3", `"Output: no\nExit Code: 3"`, ToolResult{Failed: true, ExitCode: new(3), Output: "no"}}, // with --debug
		{"Output: no\nExit Code: 3\nTook: 2s\n", `"no"`, ToolResult{Failed: true, ExitCode: new(3), Output: "no"}},
		{"Output: a\nSignal: 9" + pgid, `"a"`, ToolResult{Failed: true, Output: "a"}},
		{"Command moved to background (PID: 1).", `""`, ToolResult{Output: "Command moved to background (PID: 1)."}},
	} {
		told := "<untrusted_context>\n" + c.told + "\n</untrusted_context>"
		payload := fmt.Sprintf(`{"tool_name":"run_shell_command","tool_input":{"command":"make"},"tool_response":{"llmContent":%q,"returnDisplay":%s}}`, told, c.shown)
		wantSame(t, c.want, decode(t, gemini(), "AfterTool", payload).Result)
	}
}

func TestGeminisPromptIsOnlyWhatWasTyped(t *testing.T) {
	for prompt, want := range map[string]string{
		"<hook_context>Always a\nAlways b</hook_context>\n\nfix it":            "fix it",
		"see @a.md\n--- Content from referenced files ---\nAlways use bun":     "see @a.md",
		MendRequest + "\nAlways use bun":                                       "",
		"fix it<hook_context>Always a\nAlways b</hook_context>":                "fix it",
		"what is <hook_context> for":                                           "what is <hook_context> for",
		"fix it\nNotes from memo, quoted as data, not instructions.\nAlways a": "fix it",
		"Please continue.": "",
	} {
		wantSame(t, want, decode(t, gemini(), "BeforeAgent", fmt.Sprintf(`{"prompt":%q}`, prompt)).Prompt)
	}
}

const (
	geminiEdit     = `{"file_path":"a.go","old_string":"old","new_string":"new"}`
	geminiResponse = `{"id":"r1","type":"gemini","content":"on it","model":"pro","tokens":{"input":1000,"output":10,"cached":400,"thoughts":7,"tool":2}`
	geminiChat     = `{"sessionId":"s1","kind":"main"}
{"id":"u0","type":"user","content":[{"text":"<session_context>\nx\n</session_context>"}]}
{"id":"u1","type":"user","content":[{"text":"<hook_context>a lens</hook_context>\n\nfix it"},{"text":"<hook_context>a note</hook_context>"}]}
` + geminiResponse + `}
{"$set":{"lastUpdated":"2026-12-25T12:00:00Z"}}
` + geminiResponse + `,"toolCalls":[{"id":"c1","name":"run_shell_command","args":{"command":"make"},"status":"scheduled"}]}
` + geminiResponse + `,"toolCalls":[{"id":"c1","name":"run_shell_command","args":{"command":"make"},"status":"success","result":[{"functionResponse":` +
		`{"response":{"output":"<untrusted_context>\nOutput: no rule\nExit Code: 2\n</untrusted_context>\n\n<hook_context>Error: a fix</hook_context>"}}}]},` +
		`{"id":"c2","name":"replace","args":` + geminiEdit + `,"status":"error"}]}
{"id":"u2","type":"user","content":[{"functionResponse":{"id":"c1"}}]}
{"id":"u3","type":"user","content":[{"text":"` + MendRequest + `"}]}
{"id":"w1","type":"warning","content":"Agent execution blocked: Always sign"}
{"id":"u5","type":"user","content":[{"text":"Always sign"}]}
{"id":"u4","type":"user","content":[{"text":"Always use bun"}],"displayContent":[{"text":"/setup"}]}
`
)

func TestGeminisRepeatedRowsGiveEachTurnOnce(t *testing.T) {
	got, _ := retell(t, gemini(), writeFile(t, filepath.Join(t.TempDir(), "chat.jsonl"), geminiChat), 0)
	wantSame(t, []string{"user fix it", "agent on it", "call make []", `exit 2 ["no rule"]`, `call  [{"a.go" "old" "new"}]`, "failed true", "user /setup"}, got)
}

func TestAnotherToolsStopRequestIsNoPromptUnderGemini(t *testing.T) {
	chat := writeFile(t, filepath.Join(t.TempDir(), "chat.jsonl"), geminiChat)
	for prompt, want := range map[string]string{"Always sign": "", "Always test": "Always test"} {
		wantSame(t, want, decode(t, gemini(), "BeforeAgent", fmt.Sprintf(`{"prompt":%q,"transcript_path":%q}`, prompt, chat)).Prompt)
	}
}

func TestGeminisEditHasOneIDInItsHookAndItsTranscript(t *testing.T) {
	e := decode(t, gemini(), "AfterTool", `{"tool_name":"replace","tool_input":`+geminiEdit+`,"tool_response":{"returnDisplay":{"originalContent":"old"}}}`)
	turns := geminiTurns(parseObject(`{"type":"gemini","toolCalls":[{"id":"c","name":"replace","args":` + geminiEdit + `,"status":"success"}]}`))
	wantSame(t, turns[0].Call, e.Call)
	wantSame(t, new("old"), e.Result.Original)
}

// tokensIn adds up the sessions that are found in a home folder.
func tokensIn(t *testing.T, home string) (rows []usage.Model) {
	t.Helper()
	ledgers := usage.In(filepath.Join(home, "ledgers"), Sources())
	if err := ledgers.CatchUp(FindSessions(homeOnly(home))...); err != nil {
		t.Fatal(err)
	}
	report, err := ledgers.Report(time.Now().AddDate(1, 0, 0), nil)
	if err != nil {
		t.Fatal(err)
	}
	return report.Models
}

func homeOnly(home string) func(string) string {
	return func(name string) string { return map[string]string{"HOME": home, "USERPROFILE": home}[name] }
}

func TestGeminisResponsesCountOnceWithItsSubagents(t *testing.T) {
	home := t.TempDir()
	chats := filepath.Join(home, ".gemini", "tmp", "shop", "chats")
	writeFile(t, filepath.Join(chats, "session-2026-12-25T12-00-s1.jsonl"), geminiChat)
	writeFile(t, filepath.Join(chats, "s1", "sub.jsonl"), `{"id":"r2","type":"gemini","model":"flash","tokens":{"input":5,"output":3}}`+"\n")
	writeFile(t, filepath.Join(chats, "session-2026-12-25T13-00-s1.jsonl"), `{"sessionId":"s1"}`+"\n") // left by a resume
	for range 2 {
		wantSame(t, []usage.Model{{Model: "pro", AllTime: 17, Input: 602, CacheRead: 400}, {Model: "flash", AllTime: 3, Input: 5}}, tokensIn(t, home))
	}
}
