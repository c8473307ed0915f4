package gitrepo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/problem"
)

// pipeGrace bounds the wait for a filter that git started and that outlives it.
const pipeGrace = time.Second

// command prepares git. It finds the repository from its working folder, because
// --git-dir would skip the check of who owns it (safe.directory).
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	settings := []string{"-c", "core.fsmonitor=", "-c", "core.quotePath=false"}
	cmd := exec.CommandContext(ctx, gitProgram(), append(settings, args...)...)
	cmd.Dir = r.Root
	cmd.WaitDelay = pipeGrace
	cmd.Env = append(slices.DeleteFunc(os.Environ(), isWithheld),
		"LC_ALL=C",
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_TERMINAL_PROMPT=0",
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=",      // for a git that predates GIT_NO_LAZY_FETCH
		"GIT_NO_REPLACE_OBJECTS=1", // an id means the same in every clone
	)
	return cmd
}

// gitProgram also looks in the usual places, because some harnesses start memo
// with no PATH.
func gitProgram() string {
	if os.Getenv("PATH") == "" {
		for _, usual := range []string{"/usr/local/bin/git", "/opt/homebrew/bin/git", "/usr/bin/git"} {
			if _, err := exec.LookPath(usual); err == nil {
				return usual
			}
		}
	}
	return "git"
}

// isWithheld picks memo's secrets, and every GIT_ variable but those that
// describe the machine. Inside a git hook the rest may name another repository.
func isWithheld(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_COUNT", "GIT_ATTR_NOSYSTEM", "GIT_EXEC_PATH":
		return false
	}
	if strings.HasPrefix(name, "GIT_CONFIG_KEY_") || strings.HasPrefix(name, "GIT_CONFIG_VALUE_") {
		return false
	}
	return strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "MEMO_")
}

func (r *Repo) git(ctx context.Context, args ...string) (string, error) {
	return r.gitWithInput(ctx, "", args...)
}

func (r *Repo) gitWithInput(ctx context.Context, input string, args ...string) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := r.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	if err := cmd.Run(); err != nil {
		return "", failure(ctx, args[0], err, stderr.String())
	}
	return stdout.String(), nil
}

// gitError is a git command that failed.
type gitError struct {
	command string
	stderr  string
	err     error
}

func (e *gitError) Error() string {
	if e.stderr == "" {
		return fmt.Sprintf("git %s: %v", e.command, e.err)
	}
	return fmt.Sprintf("git %s: %s", e.command, e.stderr)
}

func (e *gitError) Unwrap() error { return e.err }

// Is makes an object that a partial clone left on its remote an ErrMissing.
func (e *gitError) Is(target error) bool {
	return target == ErrMissing &&
		(strings.Contains(e.stderr, "from promisor remote") || strings.Contains(e.stderr, "lazy fetching disabled"))
}

var urlCredential = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp { return regexp.MustCompile(`://\S*@`) }}

func failure(ctx context.Context, command string, err error, stderr string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return problem.Wrap(err, "install git, or add it to PATH")
	}
	// git's own advice quotes the folder as it wants it, for a shell.
	if _, folder, ok := strings.Cut(stderr, "--add safe.directory "); ok {
		return problem.Wrap(ErrUnsafe, "if you trust its owner, run `git config --global --add safe.directory %s`", strings.TrimSpace(folder))
	}
	return &gitError{command, urlCredential.Get().ReplaceAllString(strings.TrimSpace(stderr), "://"), err}
}

// exitCode returns the status of a git that ran and failed, else 0 or less.
func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	return 0
}

func stderrHas(err error, text string) bool {
	failed, ok := errors.AsType[*gitError](err)
	return ok && strings.Contains(failed.stderr, text)
}

func trimLine(out string) string {
	return strings.TrimSuffix(out, "\n")
}

// records splits the output of a -z option.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// literal makes a pathspec that is no pattern.
func literal(path string) string {
	return ":(literal)" + path
}
