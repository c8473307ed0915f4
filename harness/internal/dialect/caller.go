package dialect

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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

// MCPArguments returns a call's arguments without the one that Gemini CLI adds to every
// tool's schema for its own use, and then passes on.
func MCPArguments(arguments []byte) []byte {
	const added = "wait_for_previous"
	var members map[string]json.RawMessage
	if json.Unmarshal(arguments, &members) != nil || members[added] == nil {
		return arguments
	}
	delete(members, added)
	own, _ := json.Marshal(members) // they have just been read
	return own
}

// MCPSignature is the same for a hook and for the server, however each was given the call.
func MCPSignature(tool string, arguments []byte) string {
	members := map[string]any{}
	_ = json.Unmarshal(MCPArguments(arguments), &members) // what is no object counts as none
	if len(members) == 0 {
		return hash(tool)
	}
	sorted, _ := json.Marshal(members)
	return hash(tool, string(sorted))
}

// otherCall describes a call to a tool that is not the harness's own, which may be memo's.
// Each harness has its own way to put the server's name before the tool's.
func otherCall(id, tool string, arguments gjson.Result) ToolCall {
	start := strings.LastIndex(tool, "memo_")
	if start < 0 {
		return ToolCall{ID: id}
	}
	return ToolCall{ID: id, ForMemo: true, Signature: MCPSignature(tool[start:], []byte(cmp.Or(arguments.Str, arguments.Raw)))}
}
