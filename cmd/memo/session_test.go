package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/workspace"
)

type object = map[string]any

// session does what Claude Code does around each step of an agent: it calls the
// hooks, and writes the transcript.
type session struct {
	person
	id, transcript string
	calls          int
}

type hookReply struct {
	SystemMessage, Decision, Reason string
	HookSpecificOutput              struct {
		AdditionalContext string
		UpdatedToolOutput struct{ Stdout string }
	}
}

func (r hookReply) told() string { return r.HookSpecificOutput.AdditionalContext }

// joined returns a person whose clone has the uploader in it.
func joined(t *testing.T) person {
	t.Parallel()
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init", "--harness", "claude")
	return ann
}

func (p person) memoHome() string {
	for _, variable := range p.env {
		if home, ok := strings.CutPrefix(variable, "HOME="); ok {
			return filepath.Join(home, ".memo")
		}
	}
	return ""
}

func (p person) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p person) read(path string) string {
	p.t.Helper()
	content, err := os.ReadFile(path)
	p.must(err)
	return string(content)
}

// configure adds a setting, given as "name": value.
func (p person) configure(setting string) {
	path := filepath.Join(p.memoHome(), "config.json")
	p.must(os.WriteFile(path, []byte(strings.Replace(p.read(path), "{", "{"+setting+",", 1)), 0o600))
}

func (p person) items(t workspace.Type) []workspace.Reading {
	p.t.Helper()
	return decoded[[]workspace.Reading](p, "list", "--type", string(t))
}

// has checks for each text, or for its absence if it starts with "!".
func (p person) has(got string, wanted ...string) {
	p.t.Helper()
	for _, want := range wanted {
		if text, absent := strings.CutPrefix(want, "!"); strings.Contains(got, text) == absent {
			p.t.Errorf("want %q in:\n%s", want, got)
		}
	}
}

func (p person) none(got string) {
	p.t.Helper()
	if got != "" {
		p.t.Errorf("want nothing, got:\n%s", got)
	}
}

func (p person) session(id string) *session {
	return &session{person: p.in(p.dir, "CLAUDE_CODE_SESSION_ID="+id), id: id, transcript: filepath.Join(p.t.TempDir(), id+".jsonl")}
}

func (s *session) hook(event string, fields object) (reply hookReply) {
	s.t.Helper()
	payload := object{"session_id": s.id, "transcript_path": s.transcript, "cwd": s.dir, "hook_event_name": event}
	maps.Copy(payload, fields)
	text, err := json.Marshal(payload)
	s.must(err)
	if out := s.feed(string(text), "hook", event); out != "" {
		s.must(json.Unmarshal([]byte(out), &reply))
	}
	return reply
}

func (s *session) row(role string, content any) {
	line, err := json.Marshal(object{"type": role, "cwd": s.dir, "message": object{"role": role, "content": content}})
	s.must(err)
	file, err := os.OpenFile(s.transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	s.must(err)
	defer file.Close()
	_, err = file.Write(append(line, '\n'))
	s.must(err)
}

func (s *session) start(source string) hookReply {
	return s.hook("SessionStart", object{"source": source, "model": "claude-sonnet-4-5"})
}

func (s *session) prompt(words string) string {
	s.row("user", words)
	return s.hook("UserPromptSubmit", object{"prompt": words}).told()
}

func (s *session) says(words string) {
	s.row("assistant", []object{{"type": "thinking", "thinking": "PRIVATE-THOUGHT"}, {"type": "text", "text": words}})
}

// use returns what the hook after it replied. A response of nil is a failure.
func (s *session) use(tool string, input object, result string, response any) hookReply {
	s.calls++
	id := fmt.Sprint("toolu_", s.calls)
	s.row("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}})
	s.row("user", []object{{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": response == nil}})
	if response == nil {
		return s.hook("PostToolUseFailure", object{"tool_name": tool, "tool_use_id": id, "tool_input": input, "error": result})
	}
	return s.hook("PostToolUse", object{"tool_name": tool, "tool_use_id": id, "tool_input": input, "tool_response": response})
}

func (s *session) bash(command, output string, status int) hookReply {
	if status != 0 {
		return s.use("Bash", object{"command": command}, fmt.Sprintf("Exit code %d\n%s", status, output), nil)
	}
	return s.use("Bash", object{"command": command}, output, object{"stdout": output, "stderr": "", "interrupted": false})
}

func (s *session) edit(path, old, replacement string) {
	path = filepath.Join(s.dir, path)
	original := s.read(path)
	s.has(original, old)
	s.must(os.WriteFile(path, []byte(strings.Replace(original, old, replacement, 1)), 0o600))
	s.use("Edit", object{"file_path": path, "old_string": old, "new_string": replacement}, "Updated.", object{"originalFile": original})
}

// end waits for the flush.
func (s *session) end() {
	s.hook("SessionEnd", object{"reason": "other"})
	s.run("worker")
}
