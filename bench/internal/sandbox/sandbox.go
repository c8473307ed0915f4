// Package sandbox runs memo and harnesses in a throwaway HOME, with nothing from
// this machine's environment.
package sandbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Box is a HOME and a git repo. Its methods end the program on any failure.
type Box struct {
	Dir, Home, Repo string
	Env             []string
}

// New makes a box that has the binary on its PATH, with a clone of source or, if
// that is "", an empty repo.
func New(binary, source string) *Box {
	dir := Must(os.MkdirTemp("", "memo-bench"))
	b := &Box{Dir: dir, Home: filepath.Join(dir, "home"), Repo: filepath.Join(dir, "repo")}
	for _, folder := range []string{b.Home, b.Repo, filepath.Join(dir, "bin"), filepath.Join(dir, "tmp")} {
		Check(os.Mkdir(folder, 0o700))
	}
	Check(os.Symlink(Must(filepath.Abs(binary)), filepath.Join(dir, "bin", "memo")))
	b.Env = []string{"HOME=" + b.Home, "PATH=" + filepath.Join(dir, "bin") + ":/usr/bin:/bin", "TMPDIR=" + filepath.Join(dir, "tmp"), "LANG=C.UTF-8"}
	b.Write("../home/.gitconfig", "[user]\nname = Ann\nemail = ann@example.com\n")
	if source == "" {
		b.Run("", "git", "init", "-q")
	} else {
		b.Run("", "git", "clone", "-q", Must(filepath.Abs(source)), ".")
	}
	return b
}

// Remove deletes the box, once its background work is done.
func (b *Box) Remove() {
	b.Run("", "memo", "worker")
	Check(os.RemoveAll(b.Dir))
}

// Write makes a file, by its path from the repo.
func (b *Box) Write(path, content string) {
	path = filepath.Join(b.Repo, path)
	Check(os.MkdirAll(filepath.Dir(path), 0o700))
	Check(os.WriteFile(path, []byte(content), 0o600))
}

// Command returns a command that runs in the repo.
func (b *Box) Command(stdin, program string, args ...string) *exec.Cmd {
	if program == "memo" {
		program = filepath.Join(b.Dir, "bin", "memo")
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = b.Repo, b.Env, strings.NewReader(stdin)
	return cmd
}

// Run runs a command, and returns its output.
func (b *Box) Run(stdin, program string, args ...string) string {
	var stderr bytes.Buffer
	cmd := b.Command(stdin, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		Check(fmt.Errorf("%s in %s: %w\n%s%s", cmd, b.Dir, err, out, &stderr))
	}
	return string(out)
}

// Decode runs a memo command with --json.
func (b *Box) Decode(into any, args ...string) {
	Check(json.Unmarshal([]byte(b.Run("", "memo", append(args, "--json")...)), into))
}

// JSON encodes a value.
func JSON(value any) string { return string(Must(json.Marshal(value))) }

// Check ends the program if err is set.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must returns value, unless err is set.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}
