package gitrepo

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// ReadFile returns a regular file of the work tree. The path may come from a
// teammate, so anything else is ErrRefused: a path that is absolute, leaves the
// repository, enters .git, a submodule or a nested repository, or has a symlink
// in it. An absent file is ErrMissing, and one over limit bytes ErrTooLarge.
func (r *Repo) ReadFile(path string, limit int64) ([]byte, error) {
	name, err := cleanPath(path)
	if err != nil {
		return nil, err
	}
	if err = r.checkFile(name); err == nil {
		var content []byte
		if content, err = r.readChecked(name, limit); err == nil {
			return content, nil
		}
	}
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) && !errors.Is(err, syscall.ENAMETOOLONG) {
		return nil, err
	}
	if r.isInAbsentSubmodule(name) {
		return nil, refused(name, "it is inside a submodule")
	}
	return nil, fmt.Errorf("file %q %w", name, ErrMissing)
}

// cleanPath returns a path's shortest spelling, or refuses it for its spelling.
func cleanPath(spelling string) (string, error) {
	name := path.Clean(filepath.ToSlash(spelling))
	switch {
	case strings.ContainsRune(name, 0):
		return "", refused(spelling, "it has a NUL byte")
	case path.IsAbs(name) || filepath.IsAbs(name):
		return "", refused(spelling, "it is absolute; give it from the repository's root")
	case !filepath.IsLocal(name):
		return "", refused(spelling, "it is outside the repository")
	case name == ".":
		return "", refused(spelling, "it names no file")
	}
	for part := range strings.SplitSeq(name, "/") {
		if strings.EqualFold(part, ".git") {
			return "", refused(spelling, "it is inside .git")
		}
	}
	return name, nil
}

func refused(name, why string) error {
	return fmt.Errorf("path %q is %w: %s", name, ErrRefused, why)
}

// folders yields the folders that lead to a path, from the top.
func folders(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(name) {
			if name[i] == '/' && !yield(name[:i]) {
				return
			}
		}
	}
}

func (r *Repo) checkFile(name string) error {
	for dir := range folders(name) {
		if err := r.checkFolder(name, dir); err != nil {
			return err
		}
	}
	info, err := os.Lstat(filepath.Join(r.Root, name))
	if err != nil {
		return err
	}
	return checkRegular(name, info)
}

func (r *Repo) checkFolder(name, dir string) error {
	full := filepath.Join(r.Root, dir)
	info, err := os.Lstat(full)
	switch {
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return refused(name, fmt.Sprintf("it goes through the symlink %q", dir))
	case exists(full, ".git"):
		return refused(name, fmt.Sprintf("it is inside the submodule or nested repository %q", dir))
	case exists(full, "HEAD") && exists(full, "objects") && exists(full, "refs"):
		// A bare repository, or .git by a name such as Windows's GIT~1.
		return refused(name, fmt.Sprintf("it is inside the git directory %q", dir))
	}
	return nil
}

func checkRegular(name string, info fs.FileInfo) error {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return refused(name, "it is a symlink")
	case info.IsDir():
		return refused(name, "it is a folder")
	case !info.Mode().IsRegular():
		return refused(name, "it is not a regular file")
	}
	return nil
}

// readChecked stays in the work tree and does not block, even if a symlink or a
// FIFO has taken the file's place since it was checked.
func (r *Repo) readChecked(name string, limit int64) ([]byte, error) {
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := checkRegular(name, info); err != nil {
		return nil, err
	}
	if limit <= 0 || limit == math.MaxInt64 {
		limit = math.MaxInt64 - 1
	}
	if info.Size() <= limit {
		content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		if size, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil || size <= limit {
			return content.Bytes(), err
		}
	}
	return nil, tooLarge(fmt.Sprintf("file %q", name), limit)
}

// isInAbsentSubmodule finds a submodule that was never checked out, which looks
// like any empty folder.
func (r *Repo) isInAbsentSubmodule(name string) (inside bool) {
	if exists(r.Root, ".gitmodules") {
		r.scanIndex(func(e indexEntry) {
			inside = inside || e.mode == modeGitlink && strings.HasPrefix(name, string(e.path)+"/")
		})
	}
	return inside
}
