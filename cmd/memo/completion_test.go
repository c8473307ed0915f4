package main

import (
	"os"
	"os/exec"
	"testing"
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
			d := startShell(t, name, shell.flags)
			d.answer("", "set -o emacs; bindkey -e\r"+shell.setUp+"; accept ready\r")
			d.answer("<ready>", "")
			for typed, want := range map[string]string{
				"memo doc":                "memo doctor",
				"memo gateway ser":        "memo gateway serve",
				"memo -C . note x --evid": "memo -C . note x --evidence",
				"memo list --state sta":   "memo list --state stale",
				"memo -C unm":             "memo -C unmistakable",
			} {
				d.answer("", typed+"\t\x01accept \r")
				d.answer("<"+want+">", "")
			}
		})
	}
}

func startShell(t *testing.T, name, flags string) *dialogue {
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
	return onTerminal(t, cmd)
}
