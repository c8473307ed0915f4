package dialect

import (
	"cmp"
	"slices"

	"github.com/memo/memo/internal/textfmt"
)

// shell names the variables that a harness sets in its agent's shell.
type shell struct {
	session string // holds the session's id
	marks   []string
	// weakMark counts only without a terminal, since an editor also sets it in the
	// terminals where people type.
	weakMark string
}

// ShellCaller returns the agent whose shell has this environment, and its session if
// that is known. It reports false for a person's shell.
func ShellCaller(getenv func(string) string, terminal bool) (agent, session string, ok bool) {
	isSet := func(name string) bool { return name != "" && getenv(name) != "" && getenv(name) != "0" }
	other := &Dialect{Name: textfmt.Head(getenv("AI_AGENT"), 40), shell: shell{weakMark: "AI_AGENT"}}
	for _, d := range append(All(), other) {
		if isSet(d.shell.session) || slices.ContainsFunc(d.shell.marks, isSet) || !terminal && isSet(d.shell.weakMark) {
			return d.Agent(), getenv(d.shell.session), true
		}
	}
	return "", "", false
}

// MCPCaller returns the session and the model that made an MCP call, going by its
// metadata and the server's environment. Either may be "".
func MCPCaller(meta map[string]any, getenv func(string) string) (session, model string) {
	for _, d := range All() {
		if d.mcpCaller != nil {
			s, m := d.mcpCaller(meta, getenv)
			session, model = cmp.Or(session, s), cmp.Or(model, m)
		}
	}
	return session, model
}

// MCPCallID returns the id by which hooks know an MCP call, or "".
func MCPCallID(meta map[string]any) string {
	for _, d := range All() {
		if id, ok := meta[d.mcpCallID].(string); ok && d.mcpCallID != "" {
			return id
		}
	}
	return ""
}
