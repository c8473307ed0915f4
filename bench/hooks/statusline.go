package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/sandbox"
)

// transcript is a synthetic Claude Code session.
type transcript struct {
	path    string
	payload string
	turns   int
}

func newTranscript(home, session string, size int) *transcript {
	t := &transcript{path: filepath.Join(home, "projects", "p", session+".jsonl")}
	sandbox.Check(os.MkdirAll(filepath.Dir(t.path), 0o700))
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
	file := sandbox.Must(os.OpenFile(t.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	defer file.Close()
	return sandbox.Must(fmt.Fprintf(file, envelope+envelope+envelope, reply, reply, result))
}

func statusLineTrials(box *sandbox.Box, ccusage string) (trials []*trial) {
	for _, size := range []int{5e3, 200e6} {
		t := newTranscript(box.Home, fmt.Sprint("s", size), size)
		box.Run(t.payload, "memo", "statusline")
		box.Run("", "memo", "usage", "--offline")
		box.Run("", "memo", "worker")
		trials = append(trials, &trial{name: fmt.Sprintf("a render, one turn new in %d KB", size/1e3), want: "tokens saved", next: func() *exec.Cmd {
			t.addTurn()
			return box.Command(t.payload, "memo", "statusline")
		}})
	}
	alone := filepath.Join(box.Dir, "alone") // so that ccusage finds no other transcript
	first := newTranscript(alone, "first", 5e6)
	run := 1
	trials = append(trials, &trial{name: "a first read of 5 MB, which takes two renders", more: 1, want: "tokens saved", next: func() *exec.Cmd {
		run++
		return box.Command(strings.Replace(first.payload, `"first"`, fmt.Sprintf(`"first%d"`, run/2), 1), "memo", "statusline")
	}})
	if ccusage != "" {
		trials = append(trials, &trial{name: "ccusage, the same read", want: "Opus", next: func() *exec.Cmd {
			cmd := box.Command(first.payload, ccusage, "statusline", "--offline", "--no-cache")
			cmd.Env = append([]string{"CLAUDE_CONFIG_DIR=" + alone}, box.Env...)
			return cmd
		}})
	}
	return trials
}
