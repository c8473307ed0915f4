// Package atomicfile replaces files so that a reader, or a crash, sees either
// the old content or the new.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// maxLinks bounds a chain of symbolic links, as the kernel does.
const maxLinks = 40

// Write replaces the file at path with data and flushes it to disk. An existing
// file keeps its mode, and a symbolic link keeps pointing at it; a new file
// gets perm.
func Write(path string, data []byte, perm fs.FileMode) error {
	return write(path, data, perm, true)
}

// WriteCache is Write without the flush, for files that can be made again.
func WriteCache(path string, data []byte, perm fs.FileMode) error {
	return write(path, data, perm, false)
}

func write(path string, data []byte, perm fs.FileMode, flush bool) (err error) {
	target, existing, err := follow(path)
	if err != nil {
		return err
	}
	if existing != nil {
		perm = existing.Mode().Perm()
	}
	tmp, err := os.CreateTemp(filepath.Dir(target), "."+filepath.Base(target)+".tmp*")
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
	if err == nil && flush {
		err = tmp.Sync()
	}
	if err = errors.Join(err, tmp.Chmod(perm), tmp.Close()); err != nil {
		return err
	}
	return robustio.Rename(tmp.Name(), target) // Windows refuses while a reader has the target open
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
