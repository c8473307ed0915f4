package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// TestShellsComplete presses Tab in each real shell, and has it echo the result.
func TestShellsComplete(t *testing.T) {
	t.Parallel()
	for name, shell := range map[string]struct{ flags, setUp string }{
		"bash": {"--norc", `eval "$(memo completion bash)"; accept() { echo "<$*>"; }`},
		"zsh":  {"-f", `autoload -U compinit; compinit -u; eval "$(memo completion zsh)"; accept() { echo "<$*>"; }`},
		"fish": {"--no-config", `memo completion fish | source; function accept; echo "<$argv>"; end`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			terminal := startShell(t, name, shell.flags)
			_, _ = io.WriteString(terminal, "set -o emacs; bindkey -e\r"+shell.setUp+"; accept ready\r")
			screen := bufio.NewReader(terminal)
			awaitText(t, screen, "<ready>")
			for typed, want := range map[string]string{
				"memo doc":                "memo doctor",
				"memo gateway ser":        "memo gateway serve",
				"memo -C . note x --evid": "memo -C . note x --evidence",
				"memo list --state sta":   "memo list --state stale",
				"memo -C unm":             "memo -C unmistakable",
			} {
				_, _ = io.WriteString(terminal, typed+"\t\x01accept \r")
				awaitText(t, screen, "<"+want+">")
			}
		})
	}
}

func startShell(t *testing.T, name, flags string) *os.File {
	program, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "" {
		t.Skipf("%s is not installed", name)
	}
	ann := newPerson(t, t.TempDir())
	if err := os.WriteFile(ann.dir+"/unmistakable", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, flags, "-i")
	cmd.Dir, cmd.Env = ann.dir, ann.in(ann.dir, "TERM=dumb").env
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 300})
	if err != nil {
		t.Fatalf("start %s: %v", name, err)
	}
	stuck := time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		stuck.Reset(0)
		_ = cmd.Wait()
		_ = terminal.Close()
	})
	return terminal
}

func awaitText(t *testing.T, screen *bufio.Reader, want string) {
	t.Helper()
	for seen := ""; !strings.Contains(seen, want); {
		text, err := screen.ReadString('>')
		if seen += text; err != nil {
			t.Fatalf("the shell never showed %q:\n%q", want, seen)
		}
	}
}
