package main

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
)

// An event is a hook's name and payload.
type event struct {
	name    string
	payload object
}

// A dialect spells the costliest per-tool hooks that parse nothing.
type dialect struct {
	harness, title string
	sessionKey     string
	shortens       bool
	read           func(path string) event // at which the file's notes are served; nil if it reads through the shell
	ran            func(command, output string, exit int) event
}

func dialects(box *sandbox.Box) []dialect {
	return []dialect{
		{"codex", "Codex", "session_id", false, nil, func(command, output string, exit int) event {
			item := object{"type": "CommandExecution", "id": "c", "command": []string{command}, "aggregated_output": output, "exit_code": exit}
			rollout := fmt.Sprint("../rollout-", exit, ".jsonl")
			box.Write(rollout, must.JSON(object{"type": "event_msg", "payload": object{"type": "item_completed", "item": item}})+"\n")
			return event{"PostToolUse", object{
				"tool_name": "Bash", "tool_use_id": "c", "tool_input": object{"command": command}, "tool_response": output,
				"transcript_path": filepath.Join(box.Repo, rollout),
			}}
		}},
		{"copilot", "Copilot", "sessionId", true, func(path string) event {
			return event{"preToolUse", object{"toolName": "view", "toolArgs": object{"path": path}}}
		}, func(command, output string, exit int) event {
			text := fmt.Sprintf("%s\n<shellId: 1 completed with exit code %d>", output, exit)
			return event{"postToolUse", object{"toolName": "bash", "toolArgs": object{"command": command}, "toolResult": object{"textResultForLlm": text}}}
		}},
		{"cursor", "Cursor", "conversation_id", false, func(path string) event {
			return event{"preToolUse", object{"tool_name": "Read", "tool_input": object{"file_path": path}}}
		}, func(command, output string, exit int) event {
			if exit != 0 {
				return event{"postToolUseFailure", object{"tool_name": "Shell", "tool_input": object{"command": command}, "error_message": output}}
			}
			result := must.JSON(object{"output": output, "exitCode": 0})
			return event{"postToolUse", object{"tool_name": "Shell", "tool_input": object{"command": command}, "tool_output": result}}
		}},
		{"gemini", "Gemini CLI", "session_id", false, func(path string) event {
			return event{"AfterTool", object{"tool_name": "read_file", "tool_input": object{"file_path": path}}}
		}, func(command, output string, exit int) event {
			told := "Output: " + output
			if exit != 0 {
				told += fmt.Sprint("\nExit Code: ", exit)
			}
			response := object{"llmContent": told, "returnDisplay": output}
			return event{"AfterTool", object{"tool_name": "run_shell_command", "tool_input": object{"command": command}, "tool_response": response}}
		}},
		{"opencode", "OpenCode", "sessionID", true, func(path string) event {
			return event{"tool.execute.after", object{"tool": "read", "args": object{"filePath": path}}}
		}, func(command, output string, exit int) event {
			return event{"tool.execute.after", object{"tool": "bash", "args": object{"command": command}, "output": output, "metadata": object{"exit": exit}}}
		}},
	}
}

// dialectTrials runs each hook as the first of its kind in a session that has started.
func dialectTrials(box *sandbox.Box, original string) (trials []*sandbox.Trial) {
	runs := 0
	for _, d := range dialects(box) {
		add := func(name, want string, e event) {
			trials = append(trials, &sandbox.Trial{Name: d.title + ": " + name, Want: want, Next: func() *exec.Cmd {
				runs++
				session := object{d.sessionKey: fmt.Sprint(d.harness, runs)}
				box.Run(must.JSON(session), "memo", "hook", e.name, "--harness", d.harness)
				box.Write(changed, original)
				maps.Copy(session, e.payload)
				return box.Command(must.JSON(session), "memo", "hook", e.name, "--harness", d.harness)
			}})
		}
		read := event{"PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "cat " + unchanged}}}
		if d.read != nil {
			read = d.read(filepath.Join(box.Repo, unchanged))
		}
		shortened := ""
		if d.shortens {
			shortened = "memo recall"
		}
		add("a file with notes", "Notes from memo", read)
		add("a 10 KB test log", shortened, d.ran("go test -v", testLog(), 0))
		add("an error, among 1,000 fixes", "build first", d.ran("make", errorLine, 1))
	}
	return trials
}
