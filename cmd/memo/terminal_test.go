package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// Type these without Enter: a line that follows one may be read before the signal
// arrives.
const ctrlC, ctrlD = "\x03", "\x04"

// dialogue is a program on a real pseudo-terminal.
type dialogue struct {
	t        *testing.T
	cmd      *exec.Cmd
	terminal *os.File
	screen   bytes.Buffer
	seen     int
}

// onTerminal starts cmd with a terminal for each stream that it does not have yet.
func onTerminal(t *testing.T, cmd *exec.Cmd) *dialogue {
	t.Helper()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 300})
	if err != nil {
		t.Fatalf("start %s: %v", cmd, err)
	}
	watchdog := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		watchdog.Stop()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = terminal.Close()
	})
	return &dialogue{t: t, cmd: cmd, terminal: terminal}
}

func (p person) talkTo(args ...string) *dialogue {
	p.t.Helper()
	return onTerminal(p.t, p.command(args...))
}

// answer waits for a question, and types keys.
func (d *dialogue) answer(question, keys string) {
	d.t.Helper()
	for chunk := make([]byte, 4096); !strings.Contains(d.screen.String()[d.seen:], question); {
		n, err := d.terminal.Read(chunk)
		if d.screen.Write(chunk[:n]); err != nil {
			d.t.Fatalf("the terminal never showed %q:\n%s", question, &d.screen)
		}
	}
	d.seen += strings.Index(d.screen.String()[d.seen:], question) + len(question)
	if _, err := d.terminal.WriteString(keys); err != nil {
		d.t.Fatal(err)
	}
}

func (d *dialogue) ends(status int, saying string) {
	d.t.Helper()
	_, _ = d.screen.ReadFrom(d.terminal) // Linux ends a terminal with an error
	_ = d.cmd.Wait()
	if got := d.cmd.ProcessState.ExitCode(); got != status || !strings.Contains(d.screen.String()[d.seen:], saying) {
		d.t.Fatalf("exit status %d; want %d and %q at the end of:\n%s", got, status, saying, &d.screen)
	}
}
