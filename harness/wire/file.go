package wire

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/problem"
)

// A part is memo's share of one kind of file. Nil content stands for no file.
type part interface {
	// what names the part for the user.
	what() string
	// add puts the part in, or refreshes it. Calls of memo use binary.
	add(content []byte, binary string) ([]byte, error)
	// remove takes the part out. An empty list or table stays only if the original
	// had it, since then it is the user's.
	remove(content, original []byte) ([]byte, error)
	// present reports whether the part is there as memo writes it.
	present(content []byte) bool
	// commands lists the part's calls of memo.
	commands(content []byte) []command
}

// parts are several parts that share one file.
type parts []part

func (ps parts) what() string {
	var names []string
	for _, p := range ps {
		names = append(names, p.what())
	}
	return strings.Join(names, " and ")
}

func (ps parts) add(content []byte, binary string) (_ []byte, err error) {
	for _, p := range ps {
		if content, err = p.add(content, binary); err != nil {
			return nil, err
		}
	}
	return content, nil
}

func (ps parts) remove(content, original []byte) (_ []byte, err error) {
	for _, p := range slices.Backward(ps) {
		if content, err = p.remove(content, original); err != nil {
			return nil, err
		}
	}
	return content, nil
}

func (ps parts) present(content []byte) bool {
	return slices.ContainsFunc(ps, func(p part) bool { return p.present(content) })
}

func (ps parts) commands(content []byte) (commands []command) {
	for _, p := range ps {
		commands = append(commands, p.commands(content)...)
	}
	return commands
}

// A file is a place for a part.
type file struct {
	path   string // relative to the root, with slashes; absolute for git's own files
	part   part
	local  bool // for this user alone: git must ignore it
	team   bool // only `init --commit-hooks` writes it
	unused bool // not to be written here, though an earlier install may have
}

// explain returns an error's cause, and what the user can do about it.
func explain(err error) (cause, fix string) {
	cause, fix = problem.Split(err)
	return cause, cmp.Or(fix, "correct it")
}

func (s *site) problem(path string, err error, rerun string) {
	cause, fix := explain(err)
	s.plan.Problems = append(s.plan.Problems, Problem{
		Path: s.display(path), Reason: cause, Fix: fmt.Sprintf("%s, then run `memo %s` again", fix, rerun),
	})
}

func (s *site) stepf(format string, args ...any) {
	s.plan.Steps = append(s.plan.Steps, fmt.Sprintf(format, args...))
}

// visit reads a file, unless this plan has already dealt with it.
func (s *site) visit(path string) (resolved string, content []byte, fresh bool, err error) {
	resolved, err = s.locate(path)
	if err != nil {
		resolved = s.abs(path)
	}
	if s.seen[resolved] {
		return resolved, nil, false, nil
	}
	s.seen[resolved] = true
	if err == nil {
		content, err = readText(resolved)
	}
	return resolved, content, true, err
}

func (s *site) install(f file) {
	resolved, before, fresh, err := s.visit(f.path)
	if !fresh {
		return
	}
	binary := program
	if err == nil && f.local && s.excluded {
		binary, _ = s.localBinary(f.path, resolved)
	}
	var after []byte
	if err == nil {
		after, err = f.part.add(before, binary)
	}
	if err != nil {
		s.problem(f.path, err, "init")
		return
	}
	s.remember(f.part, resolved, before, after)
	s.write(f, resolved, before, after, 0o644)
}

func (s *site) uninstall(f file) {
	resolved, before, fresh, err := s.visit(f.path)
	known := s.record.Files[s.display(resolved)]
	if !fresh || known == nil && !bytes.Contains(before, []byte(program)) {
		return
	}
	var after []byte
	if err == nil {
		after, err = s.restored(f.part, resolved, before)
	}
	if err != nil {
		s.problem(f.path, err, "uninit")
		return
	}
	if f.part.present(after) {
		s.kept = append(s.kept, s.display(f.path))
	} else if !same(before, after) && f.part.present(s.committed(resolved)) {
		s.shared = append(s.shared, s.display(f.path))
	}
	if change := s.write(f, resolved, before, after, 0); change != nil {
		change.Action = "remove memo's " + f.part.what()
		if after == nil {
			change.Action = "delete"
		}
	}
	if after == nil { // or was never written, by an init that was killed
		s.plan.leftovers = append(s.plan.leftovers, s.madeFolders(resolved)...)
	}
}

// sweep plans to remove the temporary files of runs that were killed.
func (s *site) sweep() {
	for _, f := range slices.Concat(s.files(harnesses()), s.gitHooks(), []file{s.excludeFile("")}) {
		if resolved, err := s.locate(f.path); err == nil {
			for _, dir := range []string{s.CommonDir, filepath.Dir(resolved)} {
				s.plan.leftovers = append(s.plan.leftovers, slices.DeleteFunc(atomicfile.Leftovers(dir, filepath.Base(resolved)), s.tracked)...)
			}
		}
	}
}

// write plans to replace a file's content, and returns nil if it is the same.
func (s *site) write(f file, resolved string, before, after []byte, perm fs.FileMode) *Change {
	if same(before, after) {
		return nil
	}
	verb := "add"
	if before == nil {
		verb = "create with"
	} else if f.part.present(before) {
		verb = "refresh"
	}
	s.plan.Changes = append(s.plan.Changes, Change{
		Path: s.display(f.path), Action: verb + " memo's " + f.part.what(),
		resolved: resolved, before: before, after: after, perm: perm,
	})
	return &s.plan.Changes[len(s.plan.Changes)-1]
}

// same tells a missing file from an empty one.
func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }
