// Package gittest builds real git repositories for tests.
//
// The commands it runs see none of the machine's git configuration. Code under
// test that starts git itself needs [Isolate] for the same protection.
package gittest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// firstTime is 2024-01-01T00:00:00Z.
const firstTime = 1704067200

// clock is shared by all repositories, so that times rise across clones too.
var clock atomic.Int64

// Repo is a repository in a temporary folder. Its methods end the test when
// they fail.
type Repo struct {
	Dir string // absolute, with symlinks resolved

	t testing.TB
}

// New returns an empty repository on branch main.
func New(t testing.TB) *Repo {
	t.Helper()
	return Init(t)
}

// Init is New with extra arguments for git init.
func Init(t testing.TB, args ...string) *Repo {
	t.Helper()
	r := At(t, t.TempDir())
	r.Git(append([]string{"init", "-q", "-b", "main"}, args...)...)
	return r
}

// At returns a Repo for a folder that exists, such as a linked worktree.
func At(t testing.TB, dir string) *Repo {
	t.Helper()
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		t.Fatal(err)
	}
	return &Repo{Dir: resolved, t: t}
}

// Write writes a work-tree file, making its folders.
func (r *Repo) Write(path, content string) {
	r.t.Helper()
	name := filepath.Join(r.Dir, path)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

// Remove deletes a work-tree file or folder, which must exist.
func (r *Repo) Remove(path string) {
	r.t.Helper()
	name := filepath.Join(r.Dir, path)
	if _, err := os.Lstat(name); err != nil {
		r.t.Fatal(err)
	}
	if err := os.RemoveAll(name); err != nil {
		r.t.Fatal(err)
	}
}

// Git runs git in the repository and returns its trimmed standard output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try(args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

// Try is Git for a command that may fail, such as a merge with conflicts.
func (r *Repo) Try(args ...string) (string, error) {
	date := fmt.Sprintf("%d +0000", firstTime+clock.Add(1))
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	cmd.Env = append(slices.DeleteFunc(os.Environ(), isGitVariable),
		"HOME="+os.DevNull, "XDG_CONFIG_HOME="+os.DevNull, "LC_ALL=C",
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_AUTHOR_DATE="+date,
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com", "GIT_COMMITTER_DATE="+date,
		// Background maintenance would race with the folder's removal.
		"GIT_CONFIG_COUNT=3",
		"GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
		"GIT_CONFIG_KEY_1=gc.auto", "GIT_CONFIG_VALUE_1=0",
		"GIT_CONFIG_KEY_2=protocol.file.allow", "GIT_CONFIG_VALUE_2=always",
	)
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), err
}

// Commit commits the whole work tree, even if nothing changed, and returns the
// commit's id. Each commit's time is later than the last.
func (r *Repo) Commit(message string) string {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// Clone clones the repository with extra arguments for git clone. The origin
// is a file:// URL, so that --depth and --filter take effect, or a plain path
// with --shared or --local.
func (r *Repo) Clone(args ...string) *Repo {
	r.t.Helper()
	source := "file://" + filepath.ToSlash(r.Dir)
	if slices.Contains(args, "--shared") || slices.Contains(args, "--local") {
		source = r.Dir
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--filter") }) {
		r.Git("config", "uploadpack.allowFilter", "true")
	}
	clone := At(r.t, r.t.TempDir())
	clone.Git(slices.Concat([]string{"clone", "-q"}, args, []string{source, "."})...)
	return clone
}

// Isolate hides the machine's git configuration and ignore file from every git
// that this process starts. Call it from TestMain.
func Isolate() {
	for _, variable := range os.Environ() {
		if isGitVariable(variable) {
			name, _, _ := strings.Cut(variable, "=")
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	_ = os.Setenv("XDG_CONFIG_HOME", os.DevNull)
}

func isGitVariable(variable string) bool {
	return strings.HasPrefix(variable, "GIT_")
}
