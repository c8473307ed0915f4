package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/must"
)

// check is a test suite that fails while noop has no return statement.
const check = `#!/bin/sh
grep -q 'return undefined' src/internal/util/noop.ts || { echo 'Error: noop gave nothing back'; exit 1; }
echo 'TAP version 13'
for i in $(seq "${1:-300}"); do echo "ok $i - case number $i"; done
echo 'warning: the last line matters'
`

const (
	noop = "src/internal/util/noop.ts"
	rule = "Always run the checks before a commit."
)

func bash(command string) step { return step{tool: "Bash", input: object{"command": command}} }

func (r *rig) expectQuietLog() {
	r.Run("", "memo", "worker")
	log, _ := os.ReadFile(filepath.Join(r.Home, ".memo", "logs", "hooks.log"))
	r.expect(len(log) == 0, "no hook logged a failure "+string(log))
}

func claudeLearns(r *rig) {
	r.Write("check", check)
	r.Write(".claude/settings.json", `{"permissions": {"allow": ["Bash", "Edit"], "deny": ["Bash(git push:*)"]}}`)
	r.Run("", "memo", "note", "noop has an empty body", "--evidence", noop+"#noop")
	file := filepath.Join(r.Repo, noop)
	first, _ := r.claude("Make the checks pass. "+rule, []step{
		bash("sh check"),
		{tool: "Read", input: object{"file_path": file}},
		{text: "noop must return explicitly.", tool: "Edit", input: object{"file_path": file, "old_string": "{ }", "new_string": "{ return undefined; }"}},
		bash("sh check"),
		bash("sh check 9000"),
		bash("git push --force"),
		bash("grep nonesuch check"),
		{tool: "Bash", input: object{"command": "sleep 1", "run_in_background": true}},
	})
	r.expect(sent(first, 0, "noop has an empty body"), "the first session gets its lens at start")
	r.expect(sent(first, 4, "hid 300 ok") && sent(first, 4, "the last line matters") && !sent(first, -1, "case number 17"), "the model gets the shortened output, with its warning")
	r.expect(sent(first, 5, "hid 9000 ok"), "and the gist of one too long for the harness to show")
	r.expect(sent(first, 6, "git push --force has been denied"), "a deny rule still holds")
	r.expect(sent(first, -1, "your edits have made these notes stale"), "Stop asks about the note that the edit made stale")
	for command, passed := range map[string]bool{"sh check": true, "grep nonesuch check": false, "sleep 1": false} {
		err := r.Command("", "memo", "note", command+" exits 0", "--evidence", "ran:"+command).Run()
		r.expect(passed == (err == nil), fmt.Sprintf("ran:%s is evidence: %v", command, passed))
	}
	r.Run("", "memo", "worker")

	second, _ := r.claude("go", nil)
	r.expect(sent(second, 0, rule), "the second session is handed the user's rule")
	r.expect(sent(second, 0, "`sh check` failed, and passed after an edit to "+noop+"#noop"), "and the fix")
	r.expect(!sent(second, 0, "Where work stopped"), "and no hand-over, since the work was finished")

	r.Run("", "git", "checkout", noop)
	r.Run("", "memo", "note", noteText, "--evidence", noteEvidence)
	r.Env = append(r.Env, "MEMO_HOOKS_OFF=lens")
	third, _ := r.claude("go", []step{bash("sh check"), {tool: "Read", input: object{"file_path": filepath.Join(r.Repo, "src/internal/Subject.ts")}}})
	r.expect(!sent(third, 0, "must return explicitly") && sent(third, 1, "must return explicitly"), "the error, once it is back, brings its fix")
	r.expect(!sent(third, 1, noteText) && sent(third, 2, noteText), "reading a file brings its note")
	r.expectQuietLog()
}

func pluginWorks(r *rig) {
	claude, root := claudeProgram(), must.Get(os.Getwd())
	for _, dir := range []string{root, filepath.Join(root, "harness", "plugin")} {
		r.expect(strings.Contains(r.Run("", claude, "plugin", "validate", "--strict", dir), "passed"), "claude plugin validate --strict passes for "+filepath.Base(dir))
	}
	r.Run("", claude, "plugin", "marketplace", "add", root)
	r.Run("", claude, "plugin", "install", "memo@memo")
	r.Run("", "memo", "note", noteText, "--evidence", noteEvidence)
	once := func(requests []string) bool {
		return len(requests) > 0 && strings.Count(requests[0], "memo's profile is") == 1 && strings.Count(requests[0], "__memo_context") == 1
	}
	both, _ := r.claude("go", nil)
	r.expect(once(both), "with the plugin and init, the hooks and the server run once")
	r.expect(sent(both, 0, "memo:search") && sent(both, 0, "memo:save") && sent(both, 0, "memo:profile"), "the model is offered the skills")

	must.Do(os.RemoveAll(filepath.Join(r.Repo, ".claude")))
	must.Do(os.Remove(filepath.Join(r.Repo, ".mcp.json")))
	alone, _ := r.claude("go", []step{{tool: "mcp__plugin_memo_memo__memo_stats", input: object{}}}, "--allowedTools", "mcp__plugin_memo_memo")
	r.expect(once(alone) && sent(alone, 0, noteText) && sent(alone, 1, "net saved"), "the plugin alone serves the lens and the tools")
	r.expectQuietLog()
}
