package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/sandbox"
)

type object = map[string]any

const (
	items = 10000

	unchanged = "src/internal/Subject.ts"
	changed   = "src/internal/Observable.ts"
	failure   = "Exit code 1\nError: the widget cache is missing its manifest"
)

// writeItems spreads notes over the corpus's symbols. A tenth are fixes.
func writeItems(box *sandbox.Box) {
	var symbols []string
	for line := range strings.Lines(box.Run("", "memo", "graph", "export")) {
		var row struct{ Path, Name, Kind string }
		if json.Unmarshal([]byte(line), &row) == nil && row.Name != "" && row.Path != "" {
			symbols = append(symbols, row.Path+"#"+row.Name)
		}
	}
	words := strings.Fields(string(sandbox.Must(os.ReadFile(filepath.Join(box.Repo, changed)))))
	random := rand.New(rand.NewPCG(1, 2))
	notes := sandbox.JSON(object{"type": "fix", "text": "When the widget cache is missing its manifest, build first", "evidence": []string{unchanged}}) + "\n"
	for i := range items - 1 {
		from := random.IntN(len(words) - 30)
		note := object{"text": fmt.Sprint(i, " ", strings.Join(words[from:from+30], " ")), "evidence": []string{symbols[i%len(symbols)]}}
		if i%10 == 0 {
			note["type"] = "fix"
		}
		notes += sandbox.JSON(note) + "\n"
	}
	box.Run(notes, "memo", "note", "--jsonl")
}

func hookTrials(box *sandbox.Box) []*trial {
	writeItems(box)
	original := string(sandbox.Must(os.ReadFile(filepath.Join(box.Repo, changed))))
	box.Write("notes.txt", "no note is about this\n")
	var log strings.Builder
	for i := range 200 {
		fmt.Fprintf(&log, "=== RUN   TestCase%d\n--- PASS: TestCase%[1]d (0.00s)\n", i)
	}
	runs := 0
	// Each run is the first of its kind in a session that has started, unless repeated is set.
	hook := func(name, event, want string, repeated bool, payload object) *trial {
		return &trial{name: event + ": " + name, want: want, next: func() *exec.Cmd {
			runs++
			if payload["session_id"] = fmt.Sprint("s", runs); repeated {
				payload["session_id"] = "repeated"
			}
			box.Run(sandbox.JSON(object{"session_id": payload["session_id"]}), "memo", "hook", "PreToolUse")
			box.Write(changed, strings.Replace(original, "return this;", fmt.Sprintf("return this || %d;", runs), 1)+fmt.Sprintln("//", runs))
			return box.Command(sandbox.JSON(payload), "memo", "hook", event)
		}}
	}
	file := func(tool, path string) object {
		return object{"tool_name": tool, "tool_input": object{"file_path": filepath.Join(box.Repo, path)}}
	}
	command := func(line string, more object) object {
		more["tool_name"], more["tool_input"] = "Bash", object{"command": line}
		return more
	}
	edit := file("Edit", changed)
	edit["tool_response"] = object{"originalFile": original}
	return []*trial{
		hook("a command", "PreToolUse", "", false, command("go test ./...", object{})),
		hook("a file seen before", "PreToolUse", "", true, file("Read", unchanged)),
		hook("a file without notes", "PreToolUse", "", false, file("Read", "notes.txt")),
		hook("a file with notes", "PreToolUse", "Notes from memo", false, file("Read", unchanged)),
		hook("a read", "PostToolUse", "", false, file("Read", unchanged)),
		hook("a command with little output", "PostToolUse", "", false, command("make", object{"tool_response": object{"stdout": "done"}})),
		hook("a 10 KB test log", "PostToolUse", "memo recall", false, command("go test -v", object{"tool_response": object{"stdout": log.String()}})),
		hook("an error, among 1,000 fixes", "PostToolUseFailure", "build first", false, command("make", object{"error": failure})),
		hook("a changed file with notes (parses)", "PreToolUse", "Notes from memo", false, file("Read", changed)),
		hook("an edit (parses twice)", "PostToolUse", "", false, edit),
		hook("a match (once a turn)", "UserPromptSubmit", "build first", false, object{"prompt": "why is the widget cache missing its manifest?"}),
	}
}
