package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// cost is what a command took, with the processes that it waited for.
type cost struct {
	wall, cpu time.Duration
	memory    int64 // the peak resident bytes of the largest process
}

// best keeps the least of each figure, since noise only adds.
func (c *cost) best(other cost) {
	if c.wall == 0 {
		*c = other
	}
	*c = cost{min(c.wall, other.wall), min(c.cpu, other.cpu), min(c.memory, other.memory)}
}

func costOf(state *os.ProcessState, wall time.Duration) cost {
	c := cost{wall: wall, cpu: state.UserTime() + state.SystemTime()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		if c.memory = usage.Maxrss; runtime.GOOS != "darwin" {
			c.memory <<= 10
		}
	}
	return c
}

func measure(cmd *exec.Cmd) ([]byte, cost, error) {
	var stdout, stderr bytes.Buffer
	if cmd.Stderr = &stderr; cmd.Stdout == nil {
		cmd.Stdout = &stdout
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return nil, cost{}, fmt.Errorf("%s: %w\n%.2000s", strings.Join(cmd.Args, " "), err, &stderr)
	}
	return stdout.Bytes(), costOf(cmd.ProcessState, time.Since(start)), nil
}

// tool runs a build tool, which needs the user's own settings, in dir.
func tool(dir, program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, _, err := measure(cmd)
	return strings.TrimSpace(string(out)), err
}

// user works in one folder, with a throwaway HOME and a cleared environment.
type user struct{ dir, home string }

func (b *bench) newUser(dir string) (user, error) {
	home, err := os.MkdirTemp(b.tmp, "home")
	return user{dir, home}, err
}

// clone gives a new user a clone of a corpus.
func (b *bench) clone(name string) (user, error) {
	source, err := b.corpus(name)
	if err != nil {
		return user{}, err
	}
	u, err := b.newUser(b.tmp)
	if err != nil {
		return u, err
	}
	dir := filepath.Join(u.home, name)
	if err := u.git("clone", "-q", "file://"+source, dir); err != nil {
		return u, err
	}
	// Git reads every file that is as young as its index, at each status.
	time.Sleep(time.Second)
	u.dir = dir
	return u, u.git("update-index", "-q", "--refresh")
}

func (u user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = u.dir
	cmd.Env = []string{
		"HOME=" + u.home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "DO_NOT_TRACK=1",
		"CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DOWNLOAD=1", "CODEGRAPH_NO_DAEMON=1",
	}
	return cmd
}

func (u user) run(program string, args ...string) (cost, error) {
	_, c, err := measure(u.command(program, args...))
	return c, err
}

// decode runs a command that prints JSON.
func (u user) decode(into any, program string, args ...string) (cost, error) {
	out, c, err := measure(u.command(program, args...))
	if err != nil {
		return c, err
	}
	return c, json.Unmarshal(out, into)
}

// save runs a command, and writes what it prints to a file.
func (u user) save(name, program string, args ...string) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	defer file.Close()
	cmd := u.command(program, args...)
	cmd.Stdout = file
	_, _, err = measure(cmd)
	return err
}

func (u user) git(args ...string) error {
	_, err := u.run("git", append([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}, args...)...)
	return err
}

// addFunction appends a function to a file of the work tree.
func (u user) addFunction(path, name string) error {
	file, err := os.OpenFile(filepath.Join(u.dir, path), os.O_APPEND|os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = fmt.Fprintf(file, "\nexport function %s(n: number) { return n + 1 }\n", name)
	return err
}
