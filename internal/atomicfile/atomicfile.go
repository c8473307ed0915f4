// Package atomicfile replaces files so that a reader, or a crash, sees either
// the old content or the new, and makes changes to folders that outlast a power cut.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// maxLinks bounds a chain of symbolic links, as the kernel does.
const maxLinks = 40

// Write replaces the file at path with data. When it returns, both the content
// and the name are on disk. An existing file keeps its mode, and a symbolic link
// keeps pointing at it; a new file gets perm.
func Write(path string, data []byte, perm fs.FileMode) error {
	return write("", path, data, perm, true)
}

// WriteCache is Write without the flush, for files that can be made again.
func WriteCache(path string, data []byte, perm fs.FileMode) error {
	return write("", path, data, perm, false)
}

// WriteVia is Write with the temporary file in the folder scratch, so that a
// kill leaves nothing beside path. Where that cannot be, as when scratch is on
// another disk, it is Write.
func WriteVia(scratch, path string, data []byte, perm fs.FileMode) error {
	if write(scratch, path, data, perm, true) == nil {
		return nil
	}
	return Write(path, data, perm)
}

// Leftovers lists the temporary files in dir that killed writes of a file with
// this name left behind. It includes that of a write which is under way.
func Leftovers(dir, name string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		number, ok := strings.CutPrefix(entry.Name(), tempPrefix(name))
		if _, err := strconv.ParseUint(number, 10, 32); ok && err == nil && entry.Type().IsRegular() {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func tempPrefix(name string) string { return "." + name + ".tmp" }

func write(scratch, path string, data []byte, perm fs.FileMode, flush bool) (err error) {
	target, existing, err := follow(path)
	if err != nil {
		return err
	}
	if existing != nil {
		perm = existing.Mode().Perm()
	}
	tmp, err := os.CreateTemp(cmp.Or(scratch, filepath.Dir(target)), tempPrefix(filepath.Base(target))+"*")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	defer func() {
		if err != nil {
			_ = os.Remove(tmp.Name())
			err = fmt.Errorf("write %s: %w", path, err)
		}
	}()
	_, err = tmp.Write(data)
	if err = errors.Join(err, tmp.Chmod(perm)); err == nil && flush {
		err = tmp.Sync()
	}
	if err = errors.Join(err, tmp.Close()); err != nil {
		return err
	}
	// Windows refuses while a reader has the target open.
	if err = robustio.Rename(tmp.Name(), target); err != nil || !flush {
		return err
	}
	return SyncDir(filepath.Dir(target))
}

// follow resolves links by hand because filepath.EvalSymlinks refuses one whose
// target does not exist yet.
func follow(path string) (target string, existing fs.FileInfo, err error) {
	target = path
	for range maxLinks {
		info, err := os.Lstat(target)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return target, nil, nil
		case err != nil:
			return "", nil, err
		case info.Mode()&fs.ModeSymlink == 0:
			return target, info, nil
		}
		next, err := os.Readlink(target)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(next) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(target))
			if err != nil {
				return "", nil, err
			}
			next = filepath.Join(dir, next)
		}
		target = next
	}
	return "", nil, fmt.Errorf("write %s: too many levels of symbolic links", path)
}
