package dialect

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	opencodeName = "opencode"
	// opencodeOutputLimit is how many bytes of a command's output OpenCode shows its model.
	opencodeOutputLimit = 50 << 10
	// opencodeNotes starts what the plugin adds to a tool's output.
	opencodeNotes = "\n\n<memo_context>"
)

// opencode has no hooks of its own, so memo's plugin calls these. Each is named after the
// handler or event that it serves, and its payload is that handler's arguments, merged.
func opencode() *Dialect {
	const maxText = 9500 // OpenCode sets no limit
	return &Dialect{
		Name: opencodeName,
		Hooks: []Hook{
			{Name: "session.created", Aliases: []string{"session.compacted"}, Kind: Start, MaxText: maxText},
			{Name: "chat.message", Kind: Prompt, MaxText: maxText},
			{Name: "tool.execute.before", Kind: BeforeTool},
			{Name: "tool.execute.after", Kind: AfterTool, MaxText: maxText, Late: true},
			{Name: "session.idle", Kind: Stop, MaxText: maxText},
			{Name: "experimental.session.compacting", Kind: BeforeCompact},
			{Name: "dispose", Kind: End},
		},
		decode: opencodeEvent,
		encode: func(_ Event, r Reply) any {
			return map[string]string{"context": r.Context, "message": r.Message, "output": r.Output, "continue": r.Continue}
		},
		store: opencodeStore{},
		shell: shell{weakMark: "OPENCODE"},
	}
}

func opencodeEvent(hook Hook, p object, getenv func(string) string) Event {
	directory, args := p.get("directory").Str, p.get("args")
	e := Event{
		Model:      p.get("model").Get("modelID").Str,
		Cwd:        InFolder(directory, args.Get("workdir").Str),
		ProjectDir: directory,
		Compacted:  hook.Name == "session.compacted",
		Continued:  p.get("continued").Bool(),
		Call:       opencodeCall(p.get("callID").Str, p.get("tool").Str, args),
	}
	switch hook.Kind {
	case Prompt:
		e.Prompt = opencodeWords(p.get("parts").Array()...)
	case AfterTool:
		e.Result = opencodeResult(p.get("output").Str, p.get("metadata"))
	}

	id := p.get("sessionID").Str
	if e.Session, e.Transcript = opencodeRoot(id, getenv); e.Session == id {
		return e
	}
	// A subagent is a session that has a parent, and has the events of any other.
	switch e.Subagent = id; hook.Kind {
	case Start:
		e.Kind, e.SubagentTask = SubagentStart, opencodeWords(p.get("parts").Array()...)
	case Stop, End:
		e.Kind, e.SubagentTranscript = SubagentStop, filepath.Join(filepath.Dir(e.Transcript), id)
	}
	return e
}

// opencodeWords leaves out the parts that OpenCode or a plugin added.
func opencodeWords(parts ...gjson.Result) string {
	var typed []string
	for _, part := range parts {
		if part.Get("type").Str == "text" && !part.Get("synthetic").Bool() && !part.Get("ignored").Bool() {
			// The plugin notes what was typed to bring a slash command's text.
			typed = append(typed, cmp.Or(part.Get("metadata.memo.typed").Str, unquoteArgument(part.Get("text").Str)))
		}
	}
	return userWords(strings.Join(typed, "\n"))
}

// unquoteArgument undoes the quotes that `opencode run` puts around a prompt.
func unquoteArgument(prompt string) string {
	inner, opens := strings.CutPrefix(prompt, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || strings.Count(inner, `"`) != strings.Count(inner, `\"`) {
		return prompt
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

func opencodeCall(id, tool string, args gjson.Result) ToolCall {
	call := ToolCall{ID: id}
	switch in := parseObject(args.Raw); tool {
	case "bash":
		call.Command = in.get("command").Str
	case "read":
		call.Read = in.get("filePath").Str
	case "edit", "write":
		call.Edits = []Edit{{File: in.get("filePath").Str, Old: in.get("oldString").Str, New: cmp.Or(in.get("newString").Str, in.get("content").Str)}}
	case "apply_patch":
		call.Edits = parsePatch(in.get("patchText").Str)
	default:
		return otherCall(id, tool, args)
	}
	return call
}

// opencodeResult has no exit code for a command that timed out or was stopped.
func opencodeResult(output string, metadata gjson.Result) ToolResult {
	exit := metadata.Get("exit")
	if exit.Type != gjson.Number {
		return ToolResult{Failed: exit.Exists()}
	}
	r := ToolResult{Failed: exit.Num != 0, ExitCode: new(int(exit.Num)), Output: output, Shown: opencodeOutputLimit}
	if output == "(no output)" {
		r.Output = ""
	}
	if r.OutputFile = metadata.Get("outputPath").Str; r.OutputFile != "" {
		r.Shown = len(output)
	}
	return r
}
