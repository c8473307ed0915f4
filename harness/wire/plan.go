package wire

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/home"
)

// A Plan is what installing or uninstalling would do.
type Plan struct {
	Changes   []Change  `json:"changes"`
	Problems  []Problem `json:"problems"`
	Steps     []string  `json:"steps"`     // what is left to the user; a snippet spans lines
	Harnesses []string  `json:"harnesses"` // those wired, or unwired

	stateDir  string
	gitDir    string   // temporary files go there, out of git's sight
	record    *record  // nil deletes it
	leftovers []string // files to remove at the end, and folders if they are empty
}

// A Change is an edit to one file.
type Change struct {
	Path   string `json:"path"`   // relative to the work tree, if inside
	Action string `json:"action"` // such as "add memo's MCP server"

	resolved      string
	before, after []byte // nil: no file
	perm          fs.FileMode
	moveFrom      string // instead of writing, move this file here
	linkTo        string // instead of writing, make a symbolic link
}

// A Problem is a file that was left alone.
type Problem struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Fix    string `json:"fix"`
}

func (p Problem) String() string {
	return fmt.Sprintf("%s was left alone: %s; %s", p.Path, p.Reason, p.Fix)
}

// Diff returns the changes as a unified diff.
func (p *Plan) Diff() string {
	var out strings.Builder
	for _, c := range p.Changes {
		from, to := "a/"+strings.TrimPrefix(c.Path, "/"), "b/"+strings.TrimPrefix(c.Path, "/")
		if c.before == nil {
			from = "/dev/null"
		}
		if c.after == nil {
			to = "/dev/null"
		}
		if _, hunks, ok := strings.Cut(string(diff.Diff(from, c.before, to, c.after)), "\n"); ok {
			out.WriteString(hunks)
		} else {
			fmt.Fprintf(&out, "# %s: %s\n", c.Path, c.Action)
		}
	}
	return out.String()
}

// Apply makes the changes, each atomically. If one fails, or a file has changed
// since the plan read it, those already made are undone. After a kill, the next
// plan of either kind finishes the work.
func (p *Plan) Apply() error {
	if p.record != nil {
		if err := p.record.save(p.stateDir); err != nil {
			return fmt.Errorf("save the record of wired files: %w", err)
		}
	}
	var undo []func() error
	for _, c := range p.Changes {
		back, err := c.apply(p.gitDir)
		if err != nil {
			err = fmt.Errorf("cannot change %s, so no file was changed: %w", c.Path, err)
			for i := len(undo) - 1; i >= 0; i-- {
				err = errors.Join(err, undo[i]())
			}
			return err
		}
		undo = append(undo, back)
	}
	tidy(p.leftovers...)
	if p.record == nil {
		path := home.StateDir(p.stateDir).Wiring()
		tidy(atomicfile.Leftovers(p.stateDir, filepath.Base(path))...)
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		tidy(p.stateDir)
	}
	return nil
}

func tidy(paths ...string) {
	for _, path := range paths {
		_ = os.Remove(path) // fails, as it should, for a folder that holds anything
	}
}

// apply makes the change and returns its inverse.
func (c Change) apply(scratch string) (undo func() error, err error) {
	dir := filepath.Dir(c.resolved)
	var made []string // innermost first
	for d := dir; d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Stat(d); err == nil {
			break
		}
		made = append(made, d)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	back, err := c.change(scratch)
	return func() error {
		defer tidy(made...)
		return back()
	}, err
}

func (c Change) change(scratch string) (undo func() error, err error) {
	remove := func() error { return os.Remove(c.resolved) }
	if c.moveFrom != "" {
		return func() error { return os.Rename(c.resolved, c.moveFrom) }, os.Rename(c.moveFrom, c.resolved)
	}
	if c.linkTo != "" {
		return remove, os.Symlink(c.linkTo, c.resolved)
	}
	if target, err := os.Readlink(c.resolved); err == nil && c.after == nil {
		return func() error { return os.Symlink(target, c.resolved) }, remove()
	}
	now, err := readFile(c.resolved)
	switch {
	case err != nil:
		return nil, err
	case same(now, c.after): // another run got there first
		return func() error { return nil }, nil
	case !same(now, c.before):
		return nil, errors.New("it was edited while memo ran; try again")
	}
	perm := cmp.Or(c.perm, 0o644)
	if info, err := os.Stat(c.resolved); err == nil {
		perm = info.Mode().Perm()
	}
	put := func(content []byte) error {
		if content == nil {
			return remove()
		}
		return atomicfile.WriteVia(scratch, c.resolved, content, perm)
	}
	return func() error { return put(c.before) }, put(c.after)
}
