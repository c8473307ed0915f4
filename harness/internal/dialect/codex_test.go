package dialect

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// retell returns a line for each turn from offset on.
func retell(t *testing.T, d *Dialect, path string, offset int64) (lines []string, next int64) {
	t.Helper()
	next, err := d.Turns(path, offset, math.MaxInt64, func(turn Turn) {
		switch r := turn.Result; {
		case turn.Role == Call:
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("call %s%s %q %s", turn.Call.Command, turn.Call.Read, turn.Call.Edits, turn.Cwd)))
		case turn.Role == Result && r.ExitCode != nil:
			lines = append(lines, fmt.Sprintf("exit %d %q", *r.ExitCode, r.Errors()))
		case turn.Role == Result:
			lines = append(lines, fmt.Sprint("failed ", r.Failed))
		default:
			lines = append(lines, map[Role]string{User: "user ", Agent: "agent "}[turn.Role]+turn.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines, next
}

func wantSame(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func codexDone(item string) string {
	return `{"type":"event_msg","payload":{"type":"item_completed","item":` + item + "}}\n"
}

func codexRan(id, status string, code int, output string) string {
	return codexDone(fmt.Sprintf(`{"type":"CommandExecution","id":%q,"command":["/bin/bash","-lc","make"],"cwd":"file:///my%%20repo",`+
		`"status":%q,"aggregated_output":%q,"exit_code":%d}`, id, status, output, code))
}

func TestCodexsTurnsAreWhatItsScriptsDid(t *testing.T) {
	response := func(item string) string { return `{"type":"response_item","payload":` + item + "}\n" }
	rollout := response(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":"on it"}]}`) +
		response(`{"type":"custom_tool_call","call_id":"c1","name":"exec","input":"await tools.exec_command({cmd:'make'})"}`) +
		codexRan("exec-1", "failed", 2, "Error: no") +
		codexDone(`{"type":"FileChange","id":"exec-2","status":"completed","changes":{"/c":{"type":"delete","content":"gone"},`+
			`"/a":{"type":"update","unified_diff":"@@ -1,2 +1,2 @@\n same\n-old\n+new\n","move_path":"/b"},"/d":{"type":"add","content":"made"}}}`) +
		response(`{"type":"custom_tool_call_output","call_id":"c1","output":"Script completed"}`) +
		// Outside code mode, a call is there twice.
		response(`{"type":"function_call","call_id":"c2","name":"exec_command","arguments":"{\"cmd\":\"make\"}"}`) +
		codexRan("c2", "completed", 0, "") +
		response(`{"type":"function_call_output","call_id":"c2","output":"Chunk ID: 1\nProcess exited with code 0\nOutput:\n"}`) +
		response(`{"type":"message","role":"user","content":[{"type":"input_text","text":"<hook_prompt hook_run_id=\"stop\">Always lint</hook_prompt>"}]}`)
	want := []string{
		"agent on it", "call make [] /my repo", `exit 2 ["Error: no"]`,
		`call  [{"/a" "old\n" "new\n"} {"/b" "" ""} {"/c" "gone" ""} {"/d" "" "made"}]`, "failed false",
		"call make []", "exit 0 []",
	}
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	for cut := 0; cut < len(rollout); cut += 29 {
		first, next := retell(t, codex(), writeFile(t, path, rollout[:cut]), 0)
		rest, _ := retell(t, codex(), writeFile(t, path, rollout), next)
		wantSame(t, want, append(first, rest...))
	}
}

func TestCodexsHooksTakeResultsFromTheRollout(t *testing.T) {
	dir, long := t.TempDir(), strings.Repeat("ok\n", 100_000)
	file := writeFile(t, filepath.Join(dir, "a.go"), "one\nnew\n")
	rollout := writeFile(t, filepath.Join(dir, "rollout.jsonl"), codexRan("long", "completed", 0, long)+
		codexRan("failed", "failed", 3, "no")+codexRan("declined", "declined", -1, "")+codexRan("other", "completed", 0, `"id":"absent"`)+
		codexDone(fmt.Sprintf(`{"type":"FileChange","id":"patch","changes":{%q:{"type":"update","unified_diff":"@@ -2 +2 @@\n-old\n+new\n"}}}`, file))+
		strings.TrimSuffix(codexRan("torn", "completed", 0, ""), "}\n"))
	for id, want := range map[string]ToolResult{
		"long": {ExitCode: new(0), Output: long}, "failed": {Failed: true, ExitCode: new(3), Output: "no"}, "declined": {Failed: true},
		"patch": {Original: new("one\nold\n")}, "absent": {}, "torn": {}, "": {},
	} {
		payload := fmt.Sprintf(`{"transcript_path":%q,"tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":%q}`, rollout, id)
		wantSame(t, want, decode(t, codex(), "PostToolUse", payload).Result)
	}
}

func TestUnpatchUndoesGitsDiffs(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	content := func() (text string) {
		for range random.IntN(12) {
			text += []string{"a\n", "b\n", "\n", "-c\n", "+d\n", "@@ e\r\n"}[random.IntN(6)]
		}
		return text
	}
	for n := range 40 {
		before, after := content(), content()
		git := exec.Command("git", "diff", "--no-index", "--no-color", "--no-ext-diff", fmt.Sprint("-U", n%3),
			writeFile(t, filepath.Join(dir, "before"), before), writeFile(t, filepath.Join(dir, "after"), after))
		git.Env = []string{"GIT_CONFIG_NOSYSTEM=1"}
		out, _ := git.Output() // it exits 1 at a difference
		_, hunks, differ := strings.Cut(string(out), "\n@@")
		if wantSame(t, before != after, differ); differ {
			wantSame(t, &before, unpatch(after, "@@"+hunks))
		}
	}
	wantSame(t, (*string)(nil), unpatch("formatted since\n", "@@ -1 +1 @@\n-old\n+new\n"))
	wantSame(t, (*string)(nil), unpatch("new\n", "@@ -9 +9 @@\n-old\n+new\n"))
}
