package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/workspace"
)

// withGit has the person's git run a line of shell first.
func (p person) withGit(line string) person {
	git, err := exec.LookPath("git")
	p.must(err)
	dir := p.t.TempDir()
	p.must(os.WriteFile(filepath.Join(dir, "git"), fmt.Appendf(nil, "#!/bin/sh\n%s\nexec '%s' \"$@\"\n", line, git), 0o700))
	return person{p.t, p.dir, append(p.env[:len(p.env):len(p.env)], "PATH="+dir+string(os.PathListSeparator)+searchPath(p.t))}
}

func TestAnotherUsersCloneNamesSafeDirectory(t *testing.T) {
	t.Parallel()
	repo := repoAt(t, "git@github.com:acme/shop.git")
	ann := newPerson(t, repo.Dir).in(repo.Dir, "GIT_CONFIG_NOSYSTEM=1")
	ann.run("init")
	ann.run("note", "a returns one", "--evidence", "a.ts#a")
	if err := os.Chown(repo.Dir, os.Geteuid()+1, -1); err != nil {
		t.Skip("only root can give a folder away")
	}
	const fix = "git config --global --add safe.directory "
	for _, command := range []string{"init", "list", "context", "check", "sync", "status", "retrieve a", "note Hello", "doctor", "uninit"} {
		ann.says(1, fix, strings.Fields(command)...)
	}
	ann.agent().expect(false, fix, "memo_context", `{}`)
	ann.feed(fmt.Sprintf(`{"session_id": "s", "cwd": %q}`, repo.Dir), "hook", "SessionStart")
	if logs, _ := filepath.Glob(filepath.Join(ann.memoHome(), "logs", "*")); len(logs) == 0 || !strings.Contains(ann.read(logs[0]), fix) {
		t.Errorf("the hooks' log, %q, does not have the fix", logs)
	}

	allow := exec.Command("git", "config", "--global", "--add", "safe.directory", repo.Dir)
	allow.Dir, allow.Env = t.TempDir(), ann.env
	ann.must(allow.Run())
	ann.says(0, "verified", "list")
}

func TestAFailureOfGitIsNamedAndDecidesNoState(t *testing.T) {
	t.Parallel()
	repo := repoAt(t, "git@github.com:acme/shop.git")
	ann := newPerson(t, repo.Dir)
	ann.run("init")
	repo.Commit("Wire memo")
	repo.Git("checkout", "-qb", "other")
	repo.Write("a.ts", "export function a() { return 2 }\n")
	repo.Commit("Return two")
	ann.run("note", "a returns two", "--evidence", "a.ts#a")
	repo.Git("checkout", "-q", "-")

	for line, cause := range map[string]string{
		"export GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_NOSYSTEM=1":            "--add safe.directory",
		`case "$*" in *merge-base*) echo 'fatal: bad disk' >&2; exit 128; esac`:     "bad disk",
		`case "$*" in *merge-base*) echo 'error: Could not read' >&2; exit 1; esac`: "Could not read",
	} {
		if got := decoded[[]workspace.Reading](ann.withGit(line), "list")[0]; got.State != workspace.Unchecked || !strings.Contains(got.Reason, cause) {
			t.Errorf("with %s, the note is %s: %s", line, got.State, got.Reason)
		}
	}
	ann.says(0, "elsewhere", "list")
}
