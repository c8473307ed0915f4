package dialect

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/memo/memo/usage"
)

const (
	claudeName         = "claude"
	claudeSessionVar   = "CLAUDE_CODE_SESSION_ID"
	claudeDefaultAgent = "general-purpose"
)

// How much of a command's output Claude Code shows its model, in characters.
const (
	ClaudeOutputLimit  = 30_000
	ClaudePreviewLimit = 2_000 // of a success that is longer than that
	ClaudeFailureLimit = 10_000
)

// Claude returns Claude Code's dialect.
func Claude() *Dialect {
	return &Dialect{
		Name:   claudeName,
		agent:  "claude-code",
		Hooks:  claudeHooks(),
		decode: claudeEvent,
		encode: claudeReply,
		transcripts: &transcripts{
			turns:         claudeMainTurns,
			subagentTurns: claudeTurns,
			newCounter:    func() counter { return new(claudeCounter) },
			subagents: func(transcript string) []string {
				return findTranscripts(claudeSubagents(transcript), "agent-")
			},
		},
		shell: shell{session: claudeSessionVar, marks: []string{"CLAUDE_CODE_CHILD_SESSION"}, weakMark: "CLAUDECODE"},
		mcpCaller: func(_ map[string]any, getenv func(string) string) (session, model string) {
			return getenv(claudeSessionVar), ""
		},
		mcpCallID: "claudecode/toolUseId",
	}
}

// claudeSubagents returns the folder of a session's subagents' transcripts.
func claudeSubagents(transcript string) string {
	return filepath.Join(strings.TrimSuffix(transcript, ".jsonl"), "subagents")
}

func claudeHooks() []Hook {
	const tools = "Bash|Read|Edit|MultiEdit|Write|NotebookEdit|apply_patch"
	// The plugin's server has a longer name. Agent was once called Task.
	const watched = tools + "|Agent|Task|mcp__(plugin_memo_)?memo__.*"
	// Past 10,000 characters the model gets only a preview. A text never has more
	// characters than bytes.
	const maxText = 9500
	return []Hook{
		{Name: "SessionStart", Kind: Start, Timeout: 15, MaxText: maxText},
		{Name: "UserPromptSubmit", Kind: Prompt, Timeout: 5, MaxText: maxText},
		{Name: "PreToolUse", Kind: BeforeTool, Matcher: "^(" + watched + ")$", Timeout: 10, MaxText: maxText, Originals: true},
		{Name: "PostToolUse", Kind: AfterTool, Matcher: tools, Timeout: 5, MaxText: maxText},
		{Name: "PostToolUseFailure", Kind: AfterTool, Matcher: "Bash", Timeout: 5, MaxText: maxText},
		{Name: "Stop", Kind: Stop, Timeout: 10, MaxText: maxText},
		{Name: "SubagentStart", Kind: SubagentStart, Timeout: 15, MaxText: maxText},
		{Name: "SubagentStop", Kind: SubagentStop, Timeout: 5},
		{Name: "PreCompact", Kind: BeforeCompact, Timeout: 30},
		{Name: "SessionEnd", Kind: End, Timeout: 30},
	}
}

func claudeEvent(hook Hook, p object, getenv func(string) string) Event {
	source := p.get("source").Str // why a session starts, or who wrote a prompt
	e := Event{
		Session:    p.get("session_id").Str,
		Subagent:   p.get("agent_id").Str,
		Model:      p.get("model").Str,
		Transcript: p.get("transcript_path").Str,
		Cwd:        p.get("cwd").Str,
		ProjectDir: getenv("CLAUDE_PROJECT_DIR"),
		Cleared:    source == "clear" || p.get("reason").Str == "clear",
		Compacted:  source == "compact",
		Continued:  p.get("stop_hook_active").Bool(),
		Call:       claudeCall(p.get("tool_use_id").Str, p.get("tool_name").Str, p.get("tool_input")),
	}
	// A compaction runs as a subagent with an empty type, and has no findings.
	if agentType := p.get("agent_type"); e.Subagent != "" && agentType.Raw != `""` {
		e.SubagentType = cmp.Or(agentType.Str, claudeDefaultAgent)
		e.SubagentTranscript = p.get("agent_transcript_path").Str
		if e.SubagentTranscript == "" && e.Transcript != "" {
			e.SubagentTranscript = filepath.Join(claudeSubagents(e.Transcript), "agent-"+e.Subagent+".jsonl")
		}
	}
	if source == "" || source == "user" || source == "sdk" {
		e.Prompt = userWords(p.get("prompt").Str)
	}
	switch hook.Name {
	case "PostToolUse":
		e.Result = claudeResult(parseObject(p.get("tool_response").Raw))
	case "PostToolUseFailure":
		e.Result = claudeFailure(p.get("error").Str)
		if p.get("is_interrupt").Bool() {
			e.Result.ExitCode = nil
		}
	}
	return e
}

func claudeCall(id, tool string, input gjson.Result) ToolCall {
	call := ToolCall{ID: id}
	switch in := parseObject(input.Raw); tool {
	case "Bash":
		call.Command, call.Background = in.get("command").Str, in.get("run_in_background").Bool()
	case "Read":
		call.Read = in.get("file_path").Str
	case "Edit", "Write", "NotebookEdit":
		file := cmp.Or(in.get("file_path").Str, in.get("notebook_path").Str)
		call.Edits = []Edit{{file, in.get("old_string").Str, cmp.Or(in.get("new_string").Str, in.get("content").Str)}}
	case "MultiEdit":
		for edit := range in.get("edits").Values() {
			call.Edits = append(call.Edits, Edit{in.get("file_path").Str, edit.Get("old_string").Str, edit.Get("new_string").Str})
		}
	case "Agent", "Task":
		call.Delegation = Delegation{cmp.Or(in.get("subagent_type").Str, claudeDefaultAgent), in.get("prompt").Str}
	default:
		call.ForMemo = strings.HasPrefix(tool, "mcp__") && strings.Contains(tool, "__memo_")
	}
	return call
}

// claudeResult reads the response of a call that Claude Code does not count as failed.
func claudeResult(response object) ToolResult {
	var r ToolResult
	if original := response.get("originalFile"); original.Type == gjson.String || response.get("type").Str == "create" {
		r.Original = &original.Str
	}
	stdout := response.get("stdout")
	if stdout.Type != gjson.String || claudeHidesExitCode(response) {
		return r
	}
	r.ExitCode, r.Output, r.OutputFile = new(0), stdout.Str, response.get("persistedOutputPath").Str
	switch {
	case response.get("isImage").Bool():
	case r.OutputFile != "":
		r.Shown = ClaudePreviewLimit
	default:
		r.Shown = ClaudeOutputLimit
	}
	return r
}

// claudeHidesExitCode reports whether a command that did not fail may still not have
// exited 0. Claude Code excuses some exit codes, such as that of a grep with no match.
func claudeHidesExitCode(response object) bool {
	return response.get("interrupted").Bool() || response.get("backgroundTaskId").Str != "" || response.get("returnCodeInterpretation").Str != ""
}

func claudeFailure(output string) ToolResult {
	first, _, _ := strings.Cut(output, "\n")
	return ToolResult{Failed: true, ExitCode: exitCodeAfter("Exit code ", first), Output: output}
}

// exitCodeAfter returns nil unless the line is the prefix and a number.
func exitCodeAfter(prefix, line string) *int {
	digits, found := strings.CutPrefix(line, prefix)
	if code, err := strconv.Atoi(digits); found && err == nil {
		return &code
	}
	return nil
}

func claudeReply(e Event, r Reply) any {
	body, specific := map[string]any{}, map[string]any{}
	if r.Message != "" {
		body["systemMessage"] = r.Message
	}
	if r.Continue != "" {
		body["decision"], body["reason"] = "block", r.Continue
	}
	if r.Context != "" {
		specific["additionalContext"] = r.Context
	}
	if r.Output != "" {
		stderr := e.payload.get("tool_response").Get("stderr").Str
		specific["updatedToolOutput"] = map[string]any{"stdout": r.Output, "stderr": stderr, "interrupted": false}
	}
	if len(specific) > 0 {
		specific["hookEventName"], body["hookSpecificOutput"] = e.Name, specific
	}
	return body
}

// A Status is what Claude Code tells its status line.
type Status struct {
	Session         usage.Session
	Cwd, ProjectDir string
}

// ClaudeStatus reads what it can of a status line's payload.
func ClaudeStatus(payload []byte) Status {
	get := func(path string) string { return gjson.GetBytes(payload, path).Str }
	return Status{
		Session:    usage.Session{ID: get("session_id"), Model: get("model.id"), Transcript: get("transcript_path"), Harness: claudeName},
		Cwd:        get("cwd"),
		ProjectDir: get("workspace.project_dir"),
	}
}
