package gitrepo

import (
	"bytes"
	"context"
	"slices"
)

// TrackedFiles is the paths of the index that are neither in conflict nor marked
// skip-worktree, in order.
type TrackedFiles [][]byte

// TrackedFiles starts no process, unless for a watch, and is empty if it would
// need one. The list is not the caller's to change.
func (r *Repo) TrackedFiles() TrackedFiles {
	if !r.lockWatch(context.Background()) {
		return r.findTracked()
	}
	defer r.watch.mu.Unlock()
	if r.watch.tracked == nil {
		r.watch.tracked = r.findTracked()
	}
	return r.watch.tracked
}

func (r *Repo) findTracked() TrackedFiles {
	var files TrackedFiles
	ok := r.scanIndex(func(e indexEntry) {
		if !e.conflicted && !e.skipWorktree {
			files = append(files, e.path)
		}
	})
	if !ok {
		return nil
	}
	return files
}

// Has reports whether the path, spelled as git does, is one of the files.
func (t TrackedFiles) Has(path string) bool {
	_, found := slices.BinarySearchFunc(t, []byte(path), bytes.Compare)
	return found
}

// ReadTracked is ReadFile for one of the [TrackedFiles]. Git has already kept such
// a path out of .git and submodules, which spares most of the system calls. The
// content may be in buffer, which may be nil.
func (r *Repo) ReadTracked(path string, limit int64, buffer []byte) ([]byte, error) {
	if name, err := cleanPath(path); err == nil {
		if content, ok := readWithoutLinks(r.Root+"/"+name, limit, buffer); ok {
			return content, nil
		}
	}
	return r.ReadFile(path, limit)
}
