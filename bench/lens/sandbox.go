package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/workspace"
)

// A sandbox makes clones that each have a HOME of their own.
type sandbox struct{ memo, dir string }

type clone struct {
	memo, home, dir string
	cpu             time.Duration // of the last command and its children
}

// clone copies a corpus, or with none makes an empty repo, and runs init in it.
func (s *sandbox) clone(name, corpus string) (*clone, error) {
	c := &clone{memo: s.memo, home: filepath.Join(s.dir, name), dir: filepath.Join(s.dir, name, "repo")}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return nil, err
	}
	args := []string{"init", "-q"}
	if corpus != "" {
		args = []string{"clone", "-q", corpus, "."}
	}
	if _, err := c.run(nil, "git", args...); err != nil {
		return nil, err
	}
	_, err := c.run(nil, c.memo, "init", "--local")
	return c, err
}

func (c *clone) run(stdin io.Reader, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = c.dir, []string{"HOME=" + c.home, "PATH=" + os.Getenv("PATH")}, stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w: %.2000s", program, strings.Join(args, " "), err, stderr.Bytes())
	}
	c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return out, nil
}

// ask runs a memo command with --json, and decodes what it prints.
func (c *clone) ask(into any, command string, args ...string) error {
	out, err := c.run(nil, c.memo, append([]string{command, "--json"}, args...)...)
	if err != nil {
		return err
	}
	return json.Unmarshal(out, into)
}

// A note is a line for `memo note --jsonl`, with the name that labels use.
type note struct {
	Ref      string   `json:"ref,omitempty"`
	Text     string   `json:"text"`
	Type     string   `json:"type,omitempty"`
	Evidence []string `json:"evidence,omitempty"`
	Session  string   `json:"session,omitempty"`
	Time     string   `json:"time,omitempty"`
}

// A query lists the refs of the notes that answer it.
type query struct {
	Query    string   `json:"query"`
	Changed  []string `json:"changed"`
	Relevant []string `json:"relevant"`
}

// write stores the notes, and returns each one's item id by its ref.
func (c *clone) write(notes []note) (map[string]string, error) {
	var lines bytes.Buffer
	for _, n := range notes {
		n.Ref = ""
		if err := json.NewEncoder(&lines).Encode(n); err != nil {
			return nil, err
		}
	}
	out, err := c.run(&lines, c.memo, "note", "--jsonl")
	if err != nil {
		return nil, err
	}
	items, err := decodeLines[struct{ ID string }](out)
	if err != nil || len(items) != len(notes) {
		return nil, fmt.Errorf("%d notes gave %d items: %w", len(notes), len(items), err)
	}
	ids := map[string]string{}
	for i, n := range notes {
		ids[n.Ref] = items[i].ID
	}
	return ids, nil
}

func decodeLines[T any](data []byte) (all []T, err error) {
	for d := json.NewDecoder(bytes.NewReader(data)); d.More(); {
		all = append(all, *new(T))
		if err := d.Decode(&all[len(all)-1]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func readLines[T any](path string) ([]T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decodeLines[T](data)
}

// share returns the fraction of the relevant refs that were found.
func share(relevant []string, ids map[string]string, found []workspace.Reading) (sum float64) {
	for _, ref := range relevant {
		if slices.ContainsFunc(found, func(r workspace.Reading) bool { return r.ID == ids[ref] }) {
			sum++
		}
	}
	return sum / float64(len(relevant))
}
