package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/memo/memo/internal/problem"
)

const maxFileSize = 8 << 20

func (s *site) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Root, path)
}

// display returns path relative to the root where it is inside.
func (s *site) display(path string) string {
	if rel, ok := within(s.Root, s.abs(path)); ok {
		return rel
	}
	return path
}

func within(dir, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

func (s *site) exists(path string) bool {
	_, err := os.Lstat(filepath.Join(s.follow(filepath.Dir(path)), filepath.Base(path)))
	return err == nil
}

// locate returns the real file behind path, if it is safe to write. Links in a
// work tree may come from anyone who can commit.
func (s *site) locate(path string) (string, error) {
	resolved, plain, err := s.resolve(path)
	if errors.Is(err, syscall.ENOTDIR) {
		return "", problem.New("a file stands where its folder should be", "move that file away")
	}
	if err != nil || filepath.IsAbs(path) || resolved == s.abs(path) {
		return resolved, err
	}
	const fix = "replace the link with a file"
	if s.inGitDir(resolved) {
		return "", problem.New("a symbolic link leads into git's own folder", fix)
	}
	if _, inside := within(s.Root, resolved); !inside && (plain != "" || s.committedLink(path)) {
		if _, err := os.Stat(resolved); err != nil || plain != "" || filepath.Ext(resolved) != filepath.Ext(path) {
			return "", problem.New(fmt.Sprintf("a committed symbolic link leads out of the repository, to %q", resolved), fix)
		}
	}
	return resolved, nil
}

func (s *site) inGitDir(resolved string) bool {
	_, inside := within(s.CommonDir, resolved)
	return inside || slices.ContainsFunc(strings.Split(filepath.ToSlash(s.display(resolved)), "/"), func(name string) bool {
		return strings.EqualFold(name, ".git")
	})
}

func (s *site) committedLink(path string) bool {
	for ; path != "."; path = filepath.Dir(path) {
		if _, err := os.Readlink(s.abs(path)); err == nil && s.tracked(s.abs(path)) {
			return true
		}
	}
	return false
}

// readFile returns nil for a missing file. It never opens a pipe or a device.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, problem.New("it is not a regular file", "move it away")
	case info.Size() > maxFileSize:
		return nil, problem.New(fmt.Sprintf("it is larger than %d MB", maxFileSize>>20), "shorten it")
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, problem.New("you may not read it", "correct its permissions")
	}
	return content, err
}

func readText(path string) ([]byte, error) {
	content, err := readFile(path)
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, problem.New("it is UTF-16 or binary", "save it as UTF-8")
	}
	return content, err
}

// peek returns a file's text, or nil if it cannot be had.
func (s *site) peek(path string) []byte {
	content, _ := readText(s.follow(path))
	return content
}
