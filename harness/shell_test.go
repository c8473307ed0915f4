package harness_test

import (
	"testing"

	"github.com/memo/memo/harness"
)

func TestAShellIsAnAgentsByItsVariables(t *testing.T) {
	for _, c := range []struct {
		variable string
		terminal bool
		want     string
	}{
		{"CLAUDE_CODE_CHILD_SESSION", true, "claude-code"},
		{"CLAUDECODE", false, "claude-code"},
		{"CLAUDECODE", true, ""}, // an editor's terminal
		{"CODEX_THREAD_ID", true, "codex"},
		{"COPILOT_CLI", true, "copilot"},
		{"GEMINI_CLI", true, "gemini"},
		{"OPENCODE", false, "opencode"},
		{"CURSOR_AGENT", true, "cursor"},
		{"CURSOR_TRACE_ID", false, ""},
		{"CODEX_HOME", false, ""},
	} {
		getenv := func(name string) string { return map[string]string{c.variable: "1"}[name] }
		if got := harness.ShellAgent(t.TempDir(), getenv, c.terminal); got.Name != c.want || got.Unattended != (c.want != "") {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}
