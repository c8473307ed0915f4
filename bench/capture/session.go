package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
)

// A step is a line "@verb argument" of a session or its labels, with the lines under it.
type step struct{ verb, argument, body string }

func steps(part []byte) (all []step) {
	const verbs = " user agent read edit with write run shell outside session conclusion rule norule worth absent "
	for line := range strings.Lines(string(part)) {
		verb, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(line, "@") && strings.Contains(verbs, " "+verb[1:]+" ") {
			all = append(all, step{verb: verb[1:], argument: argument})
		} else if len(all) > 0 {
			all[len(all)-1].body += line
		}
	}
	return all
}

type object = map[string]any

// A session does what Claude Code does around each step of an agent: it calls the hooks,
// and writes the transcript.
type session struct {
	box   *sandbox.Box
	id    string
	calls int
	busy  bool // with a turn
}

var sessions int

// start also returns what the agent is given.
func start(box *sandbox.Box) (*session, string) {
	sessions++
	s := &session{box: box, id: fmt.Sprint("session-", sessions)}
	return s, s.hook("SessionStart", object{"source": "startup", "model": "claude-sonnet-4-5"})
}

// play acts out a file's sessions.
func play(box *sandbox.Box, all []step) {
	var s *session
	for i, st := range all {
		if s == nil && st.verb != "outside" && st.verb != "session" {
			s, _ = start(box)
		}
		text, file := strings.TrimRight(st.body, "\n"), filepath.Join(box.Repo, st.argument)
		switch st.verb {
		case "user":
			s.stop()
			s.row("user", text)
			s.hook("UserPromptSubmit", object{"prompt": text})
			s.busy = true
		case "agent":
			s.row("assistant", []object{{"type": "text", "text": text}})
		case "read":
			s.use("Read", object{"file_path": file}, func() (string, object) { return box.Read(st.argument), object{} })
		case "edit":
			s.edit(st.argument, text, strings.TrimRight(all[i+1].body, "\n"))
		case "write":
			s.use("Write", object{"file_path": file, "content": st.body}, func() (string, object) {
				box.Write(st.argument, st.body)
				return "Written.", object{}
			})
		case "run":
			status, command, _ := strings.Cut(st.argument, " ")
			s.bash(command, status, func() string { return text })
		case "shell":
			s.bash(st.argument, "0", func() string { return box.Run("", "sh", "-c", st.argument) })
		case "outside":
			s.stop()
			box.Run("", "sh", "-c", st.argument)
		case "session":
			s.end()
			s = nil
		}
	}
	s.end()
}

func (s *session) transcript() string { return filepath.Join(s.box.Dir, s.id+".jsonl") }

// hook returns what the agent is given.
func (s *session) hook(event string, payload object) string {
	payload["session_id"], payload["transcript_path"], payload["cwd"], payload["hook_event_name"] = s.id, s.transcript(), s.box.Repo, event
	type reply struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	return append(must.Lines[reply](s.box.Run(must.JSON(payload), "memo", "hook", event)), reply{})[0].HookSpecificOutput.AdditionalContext
}

func (s *session) row(role string, content any) {
	file := must.Get(os.OpenFile(s.transcript(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	must.Get(fmt.Fprintln(file, must.JSON(object{"type": role, "cwd": s.box.Repo, "timestamp": time.Now(), "message": object{"role": role, "content": content}})))
	must.Do(file.Close())
}

// use calls a tool, whose response is nil if it failed.
func (s *session) use(tool string, input object, do func() (result string, response object)) {
	s.calls++
	id := fmt.Sprint("toolu_", s.calls)
	s.row("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}})
	s.hook("PreToolUse", object{"tool_name": tool, "tool_use_id": id, "tool_input": input})
	result, response := do()
	s.row("user", []object{{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": response == nil}})
	if response == nil {
		s.hook("PostToolUseFailure", object{"tool_name": tool, "tool_use_id": id, "tool_input": input, "error": result})
	} else {
		s.hook("PostToolUse", object{"tool_name": tool, "tool_use_id": id, "tool_input": input, "tool_response": response})
	}
}

func (s *session) bash(command, status string, run func() string) {
	s.use("Bash", object{"command": command}, func() (string, object) {
		output := run()
		if status != "0" {
			return "Exit code " + status + "\n" + output, nil
		}
		return output, object{"stdout": output, "stderr": "", "interrupted": false}
	})
}

func (s *session) edit(path, old, replacement string) {
	s.use("Edit", object{"file_path": filepath.Join(s.box.Repo, path), "old_string": old, "new_string": replacement}, func() (string, object) {
		original := s.box.Read(path)
		must.Hold(strings.Contains(original, old), "%s lacks %q", path, old)
		s.box.Write(path, strings.Replace(original, old, replacement, 1))
		return "Updated.", object{"originalFile": original}
	})
}

// stop ends the turn, if there is one, and gives the worker the time that a user would.
func (s *session) stop() {
	if s != nil && s.busy {
		s.hook("Stop", object{})
		s.box.Memo("worker")
		s.busy = false
	}
}

func (s *session) end() {
	if s != nil {
		s.stop()
		s.hook("SessionEnd", object{"reason": "other"})
		s.box.Memo("worker")
	}
}
