package wire

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/memo/memo/harness/wire/internal/block"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/textfmt"
)

const (
	syncArgs = "sync --quiet"
	// The sync outlives the git command that ran the hook, so it must not use its index.
	syncOpen, syncClose = "(unset GIT_INDEX_FILE; ", " &) </dev/null >/dev/null 2>&1"
	// newHook starts a hook that memo makes.
	newHook = "#!/bin/sh\n# Made by memo.\n"
	// aside starts the name of a hook that was moved for a wrapper, and names
	// the folder in which a link gives it its old name.
	aside = "before-memo"
)

func gitHookNames() []string { return []string{"post-commit", "post-merge", "post-checkout"} }

// syncHook is the background sync in a shell script. It goes first, because the
// script may exit at any line.
type syncHook struct {
	marked
	guard string // a condition, ending in &&
}

func (h syncHook) add(content []byte, binary string) ([]byte, error) {
	if content == nil {
		content = []byte(newHook)
	}
	return h.markers.PutSecond(content, h.guard+syncOpen+commandLine(binary, syncArgs)+syncClose+" || true\n")
}

func (h syncHook) remove(content, _ []byte) ([]byte, error) {
	rest, err := h.markers.Remove(content)
	if string(rest) == newHook {
		return nil, nil
	}
	return rest, err
}

func (h syncHook) commands(content []byte) []command {
	body, _ := h.markers.Body(content)
	_, line, _ := strings.Cut(body, syncOpen)
	line, _, _ = strings.Cut(line, syncClose)
	if c, ok := parseCommand(line); ok && c.args == syncArgs {
		return []command{c}
	}
	return nil
}

// gitHooks lists the hooks, in the real folder. In a folder that other clones
// may share, each clone has a block of its own that runs for it alone.
func (s *site) gitHooks() []file {
	dir := s.follow(s.HooksDir)
	hook := syncHook{marked: marked{markers: block.Hash(program), name: "background sync"}}
	_, inTree := within(s.Root, dir)
	if _, inGit := within(s.CommonDir, dir); !inTree && !inGit {
		hook.markers = block.Hash(program + "-" + digest([]byte(s.CommonDir))[:8])
		hook.guard = `[ "$(git rev-parse --git-common-dir)" -ef ` + textfmt.ShellWord(filepath.ToSlash(s.CommonDir)) + " ] && "
	}
	var files []file
	for _, name := range gitHookNames() {
		files = append(files, file{path: filepath.Join(dir, name), part: hook})
	}
	return files
}

// hasGitHooks leaves committed hooks out: those are for the team to refresh.
func (s *site) hasGitHooks() bool {
	return slices.ContainsFunc(s.gitHooks(), func(f file) bool {
		return f.part.present(s.peek(f.path)) && !s.tracked(f.path) || s.stranded(f.path)
	})
}

// stranded reports whether a run was killed with the user's hook set aside and no
// wrapper in its place.
func (s *site) stranded(hook string) bool {
	moved, _ := asides(hook)
	return !s.exists(hook) && s.exists(filepath.Join(filepath.Dir(hook), moved))
}

func (s *site) installGitHooks() {
	if err := s.checkHooksDir(); err != nil {
		s.problem(s.HooksDir, err, "init --git-hooks")
		return
	}
	for _, f := range s.gitHooks() {
		if err := s.installGitHook(f); err != nil {
			s.problem(f.path, err, "init --git-hooks")
		}
	}
}

func (s *site) checkHooksDir() error {
	if info, err := os.Stat(s.follow(s.HooksDir)); err == nil && !info.IsDir() {
		return problem.New("git's hooks are turned off: this is not a folder", "unset core.hooksPath")
	}
	if rel, inTree := within(s.Root, s.abs(s.HooksDir)); inTree && !s.inGitDir(s.abs(rel)) {
		_, err := s.locate(rel)
		return err
	}
	return nil
}

func (s *site) installGitHook(f file) error {
	binary := s.binary
	if rel, inTree := within(s.Root, f.path); inTree && !s.inGitDir(f.path) && !s.ignored(rel) {
		binary = program
	}
	if s.plainLink(f.path) != "" {
		return problem.New("git checked this symbolic link out as a plain file, which it cannot run", plainLinkFix)
	}
	if moved, _ := asides(f.path); s.stranded(f.path) {
		return s.writeWrapper(f, binary, filepath.Join(filepath.Dir(f.path), moved))
	}
	before, err := readFile(f.path)
	info, missing := os.Lstat(f.path)
	if missing == nil && (!info.Mode().IsRegular() || !isExecutable(f.path) || !isShellScript(before)) {
		return s.wrapGitHook(f, binary)
	}
	if err != nil {
		return err
	}
	after, err := f.part.add(before, binary)
	if err == nil {
		s.remember(f.part, f.path, before, after)
		s.write(f, f.path, before, after, 0o755)
	}
	return err
}

func isShellScript(content []byte) bool {
	first, _, whole := bytes.Cut(content, []byte("\n"))
	line, ok := strings.CutPrefix(string(first), "#!")
	return ok && whole && !strings.Contains(line, "\r") && bytes.IndexByte(content, 0) < 0 &&
		slices.ContainsFunc(strings.Fields(line), func(word string) bool {
			return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, path.Base(word))
		})
}

// wrapper returns a script that runs the hook at target, relative to itself.
func wrapper(target string) string {
	return newHook + `hook="$(dirname "$0")/` + target + "\"\n" + `if [ -x "$hook" ]; then exec "$hook" "$@"; fi` + "\n"
}

// asides returns where a wrapped hook is kept, and the link that has its old
// name, both relative to the hooks folder.
func asides(hook string) (moved, link string) {
	return aside + "-" + filepath.Base(hook), aside + "/" + filepath.Base(hook)
}

// wrapGitHook moves a hook that memo cannot edit aside, and calls it from a new one.
func (s *site) wrapGitHook(f file, binary string) error {
	dir := filepath.Dir(f.path)
	moved, link := asides(f.path)
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() {
		return problem.New("it is not a regular file", "move it away")
	}
	if f.part.present(s.peek(f.path)) {
		return problem.New("it has memo's block but is not an executable shell script", "make it one")
	}
	if s.exists(filepath.Join(dir, moved)) || s.exists(filepath.Join(dir, link)) {
		return problem.New(fmt.Sprintf("an earlier hook is still kept as %s", moved), "merge or delete that and "+link)
	}
	s.move(f.path, filepath.Join(dir, moved), "keep the existing "+filepath.Base(f.path)+" hook here")
	return s.writeWrapper(f, binary, f.path)
}

// writeWrapper writes a hook that calls the one set aside. Now is where that one can be
// read before the plan is applied.
func (s *site) writeWrapper(f file, binary, now string) error {
	target, link := asides(f.path)
	resolved := filepath.Join(filepath.Dir(f.path), link)
	if content, err := readFile(now); (err != nil || readsOwnName(content)) && s.canLink(resolved) {
		if !s.exists(resolved) {
			s.plan.Changes = append(s.plan.Changes, Change{
				Path: s.display(resolved), Action: "link to it under its old name", resolved: resolved, linkTo: "../" + target,
			})
		}
		target = link
	}
	after, err := f.part.add([]byte(wrapper(target)), binary)
	s.remember(f.part, f.path, []byte(wrapper(target)), after)
	s.write(f, f.path, nil, after, 0o755)
	return err
}

func (s *site) canLink(link string) bool {
	resolved, _, err := s.resolve(filepath.Dir(link))
	return runtime.GOOS != "windows" && err == nil && resolved == filepath.Dir(link)
}

// readsOwnName guesses whether a hook serves several events and tells them apart
// by its name. Other hooks are run in place, where they find files beside them.
func readsOwnName(content []byte) bool {
	return slices.ContainsFunc([]string{"basename", "${0##", "argv[0]", "\x00"}, func(sign string) bool {
		return bytes.Contains(content, []byte(sign))
	})
}

func (s *site) move(from, to, action string) {
	s.plan.Changes = append(s.plan.Changes, Change{Path: s.display(to), Action: action, resolved: to, moveFrom: from})
}

func (s *site) uninstallGitHooks() {
	if s.checkHooksDir() != nil {
		return
	}
	for _, f := range s.gitHooks() {
		if _, isLink := s.readLink(f.path); s.stranded(f.path) {
			s.putBack(f.path)
		} else if !isLink && !s.unwrapGitHook(f) {
			s.uninstall(f)
		}
	}
	dir := filepath.Join(s.follow(s.HooksDir), aside)
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		s.plan.leftovers = slices.Insert(s.plan.leftovers, 0, dir)
	}
}

// unwrapGitHook undoes wrapGitHook, unless the wrapper has since gained more to do.
func (s *site) unwrapGitHook(f file) bool {
	moved, link := asides(f.path)
	content := s.peek(f.path)
	rest, _ := f.part.remove(content, nil)
	if string(rest) != wrapper(moved) && string(rest) != wrapper(link) {
		return false
	}
	if restored, _ := s.restored(f.part, f.path, content); f.part.present(restored) {
		return false // it came with the clone
	}
	s.plan.Changes = append(s.plan.Changes, Change{Path: s.display(f.path), Action: "delete", resolved: f.path, before: content})
	s.putBack(f.path)
	return true
}

// putBack moves the hook last, so that after a kill the next run can finish the work.
func (s *site) putBack(hook string) {
	dir := filepath.Dir(hook)
	moved, link := asides(hook)
	resolved := filepath.Join(dir, link)
	if target, _ := os.Readlink(resolved); target == "../"+moved {
		s.plan.Changes = append(s.plan.Changes, Change{Path: s.display(resolved), Action: "delete", resolved: resolved})
	}
	if s.exists(filepath.Join(dir, moved)) {
		s.move(filepath.Join(dir, moved), hook, "put the earlier hook back")
	}
}
