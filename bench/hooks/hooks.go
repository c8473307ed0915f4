package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

type object = map[string]any

const (
	items = 10000

	unchanged = "src/internal/Subject.ts"
	changed   = "src/internal/Observable.ts"
	errorLine = "Error: the widget cache is missing its manifest"
	failure   = "Exit code 1\n" + errorLine
)

// makeNotes spreads notes over the corpus's symbols. A tenth are fixes, and the first is for errorLine.
func makeNotes(box *sandbox.Box, n int) []sandbox.Note {
	symbols, words := box.Symbols(), strings.Fields(box.Read(changed))
	random := rand.New(rand.NewPCG(1, 2))
	notes := []sandbox.Note{{Type: "fix", Text: "When the widget cache is missing its manifest, build first", Evidence: []string{unchanged}}}
	for i := range n - 1 {
		from := random.IntN(len(words) - 30)
		note := sandbox.Note{Text: fmt.Sprint(i, " ", strings.Join(words[from:from+30], " ")), Evidence: []string{symbols[i%len(symbols)]}}
		if i%10 == 0 {
			note.Type = "fix"
		}
		notes = append(notes, note)
	}
	return notes
}

func toolHooks() {
	box := wired()
	defer box.Remove()
	box.Note(makeNotes(box, setup.Size(items, 1000)))
	box.Memo("worker")
	light, heavy := hookTrials(box)
	y := race(box, slices.Concat(light, heavy)...)
	y.startTable()
	for i, t := range slices.Concat(light, heavy) {
		y.row(t, i < len(light))
	}
	slowest := slices.MaxFunc(light, func(a, b *sandbox.Trial) int { return cmp.Compare(a.Wall, b.Wall) })
	report.Headline("The slowest per-tool hook that parses nothing, at "+report.Count(items)+" notes",
		report.Millis(slowest.Wall), report.Millis(y.version.Wall)+" to start memo at all")
}

func testLog() string {
	var log strings.Builder
	for i := range 200 {
		fmt.Fprintf(&log, "=== RUN   TestCase%d\n--- PASS: TestCase%[1]d (0.00s)\n", i)
	}
	return log.String()
}

// sessions counts those that hookTrials have begun.
var sessions int

// hookTrials returns the per-tool hooks that parse nothing, and the others.
func hookTrials(box *sandbox.Box) (light, heavy []*sandbox.Trial) {
	original := box.Read(changed)
	box.Write("notes.txt", "no note is about this\n")
	// Each run is the first of its kind in a session that has started, unless repeated is set.
	hook := func(name, event, want string, repeated bool, payload object) *sandbox.Trial {
		return &sandbox.Trial{Name: event + ": " + name, Want: want, Next: func() *exec.Cmd {
			sessions++
			if payload["session_id"] = fmt.Sprint("s", sessions); repeated {
				payload["session_id"] = "repeated"
			}
			box.Run(must.JSON(object{"session_id": payload["session_id"]}), "memo", "hook", "PreToolUse")
			content := original // which the footprints of most notes include
			if strings.Contains(name, "(parses") {
				content = strings.Replace(original, "return this;", fmt.Sprintf("return this || %d;", sessions), 1) + fmt.Sprintln("//", sessions)
			}
			box.Write(changed, content)
			return box.Command(must.JSON(payload), "memo", "hook", event)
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
	light = []*sandbox.Trial{
		hook("a command", "PreToolUse", "", false, command("go test ./...", object{})),
		hook("a file seen before", "PreToolUse", "", true, file("Read", unchanged)),
		hook("an edit of a file seen before", "PreToolUse", "", true, file("Edit", unchanged)),
		hook("a file without notes", "PreToolUse", "", false, file("Read", "notes.txt")),
		hook("a file with notes", "PreToolUse", "Notes from memo", false, file("Read", unchanged)),
		hook("a read", "PostToolUse", "", false, file("Read", unchanged)),
		hook("a command with little output", "PostToolUse", "", false, command("make", object{"tool_response": object{"stdout": "done"}})),
		hook("a 10 KB test log", "PostToolUse", "memo recall", false, command("go test -v", object{"tool_response": object{"stdout": testLog()}})),
		hook("an error, among 1,000 fixes", "PostToolUseFailure", "build first", false, command("make", object{"error": failure})),
	}
	return append(light, dialectTrials(box, original)...), []*sandbox.Trial{
		hook("a changed file with notes (parses)", "PreToolUse", "Notes from memo", false, file("Read", changed)),
		hook("a file whose notes rest on a changed one (parses)", "PreToolUse", "Notes from memo", false, file("Read", unchanged)),
		hook("an edit (parses twice)", "PostToolUse", "", false, edit),
		hook("a match (once a turn)", "UserPromptSubmit", "build first", false, object{"prompt": "why is the widget cache missing its manifest?"}),
	}
}
