package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/memo/memo/internal/gittest"
)

// binary is the built memo, which these tests run as a user would.
var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "memo-bin")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "memo")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "build memo: %v\n%s", err, out)
		return 1
	}
	gittest.Isolate()
	return m.Run()
}

// searchPath has memo, git and the system's tools, and none of this machine's
// harnesses.
func searchPath(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{
		"git", "sh", "bash", "env", "cat", "sed", "grep", "awk", "sleep", "dirname", "basename", "head", "wc", "find", "uname", "ls", "mkdir",
	} {
		if program, err := exec.LookPath(name); err == nil {
			if err := os.Symlink(program, filepath.Join(dir, name)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return filepath.Dir(binary) + string(os.PathListSeparator) + dir
}
