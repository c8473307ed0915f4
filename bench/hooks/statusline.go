package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// transcript is a synthetic Claude Code session.
type transcript struct {
	path    string
	payload string
	turns   int
}

func newTranscript(home, session string, size int) *transcript {
	t := &transcript{path: filepath.Join(home, "projects", "p", session+".jsonl")}
	must.Do(os.MkdirAll(filepath.Dir(t.path), 0o700))
	t.payload = fmt.Sprintf(`{"session_id":%q,"transcript_path":%q,"cwd":".","model":{"id":"claude-opus-4-5","display_name":"Opus"},`+
		`"workspace":{"current_dir":".","project_dir":"."}}`, session, t.path)
	for size > 0 {
		size -= t.addTurn()
	}
	return t
}

// addTurn appends a response in two rows and a tool's result, about 6 KB in all.
func (t *transcript) addTurn() int {
	const code = `\tif err := run(\"step\", args); err != nil {\n\t\treturn err\n\t}\n`
	const envelope = `{%s,"uuid":"00000000-0000-4000-8000-000000000027","timestamp":"2026-12-25T10:25:09.461Z","sessionId":"s","version":"2.1.328"}` + "\n"
	t.turns++
	reply := fmt.Sprintf(`"message":{"id":"msg_%d","role":"assistant","model":"claude-opus-4-5","content":[{"type":"text","text":"%s"}],`+
		`"usage":{"input_tokens":1001,"output_tokens":10}},"requestId":"req_%[1]d","type":"assistant"`, t.turns, strings.Repeat(code, 14))
	result := `"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":"` + strings.Repeat(code, 43) + `"}]}`
	file := must.Get(os.OpenFile(t.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	defer file.Close()
	return must.Get(fmt.Fprintf(file, envelope+envelope+envelope, reply, reply, result))
}

func statusLine() {
	ccusage := setup.Program("ccusage", "20.0.24", "@ccusage/ccusage-*/bin/ccusage")
	must.Do(os.Chmod(ccusage, 0o755)) // its launcher would
	box := wired()
	defer box.Remove()
	short, long := render(box, "5 KB", 5e3), render(box, "200 MB", setup.Size[int](200e6, 2e6))
	ours, peers := firstReads(box, ccusage)
	y := race(box, short, long, ours, peers)
	y.startTable()
	y.row(short, true)
	y.row(long, true)
	report.Row(ours.Name, ours.Wall, ours.CPU, "", "less CPU than ccusage", report.Met(ours.CPU < peers.CPU))
	report.Row(peers.Name, peers.Wall, peers.CPU, "", "", "")
}

// render adds a turn to a transcript that memo has read, and shows the line.
func render(box *sandbox.Box, title string, size int) *sandbox.Trial {
	t := newTranscript(box.Home, fmt.Sprint("s", size), size)
	box.Run(t.payload, "memo", "statusline")
	box.Memo("usage", "--offline")
	box.Memo("worker")
	return &sandbox.Trial{Name: "A render, one turn new in " + title, Want: "tokens saved", Next: func() *exec.Cmd {
		t.addTurn()
		return box.Command(t.payload, "memo", "statusline")
	}}
}

func firstReads(box *sandbox.Box, ccusage string) (ours, peers *sandbox.Trial) {
	alone := filepath.Join(box.Dir, "alone") // so that ccusage finds no other transcript
	first := newTranscript(alone, "first", 5e6)
	run := 1
	ours = &sandbox.Trial{Name: "A first read of 5 MB, which takes two renders", More: 1, Want: "tokens saved", Next: func() *exec.Cmd {
		run++
		return box.Command(strings.Replace(first.payload, `"first"`, fmt.Sprintf(`"first%d"`, run/2), 1), "memo", "statusline")
	}}
	return ours, &sandbox.Trial{Name: "ccusage's native binary, the same read", Want: "Opus", Next: func() *exec.Cmd {
		cmd := box.Command(first.payload, ccusage, "statusline", "--offline", "--no-cache")
		cmd.Env = append(cmd.Env, "CLAUDE_CONFIG_DIR="+alone)
		return cmd
	}}
}
