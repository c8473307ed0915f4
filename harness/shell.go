package harness

import (
	"slices"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/internal/textfmt"
)

// ShellAgent returns the agent whose shell has this environment, or the zero Agent for
// a person's. Dir is memo's folder, and terminal says whether the process has one.
func ShellAgent(dir string, getenv func(string) string, terminal bool) client.Agent {
	isSet := func(name string) bool { return name != "" && getenv(name) != "" && getenv(name) != "0" }
	for _, h := range []struct {
		name, session string
		marks         []string
		loose         string // an editor also sets it in the terminals where people type
	}{
		{"codex", "CODEX_THREAD_ID", []string{"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"}, ""},
		{"copilot", "COPILOT_AGENT_SESSION_ID", []string{"COPILOT_CLI", "COPILOT_AGENT"}, ""},
		{"gemini", "GEMINI_SESSION_ID", []string{"GEMINI_CLI"}, ""},
		{"opencode", "", nil, "OPENCODE"},
		{"cursor", "", []string{"CURSOR_AGENT"}, "CURSOR_VERSION"},
		{"claude-code", "CLAUDE_CODE_SESSION_ID", []string{"CLAUDE_CODE_CHILD_SESSION"}, "CLAUDECODE"},
		{textfmt.Head(getenv("AI_AGENT"), 40), "", nil, "AI_AGENT"},
	} {
		if isSet(h.session) || slices.ContainsFunc(h.marks, isSet) || !terminal && isSet(h.loose) {
			agent := client.Agent{Name: h.name, Session: getenv(h.session), Unattended: true}
			if agent.Session != "" {
				agent.Model = meter.Ledgers(dir).Model(agent.Session)
			}
			return agent
		}
	}
	return client.Agent{}
}
