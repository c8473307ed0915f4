package gitrepo

import (
	"bytes"
	"slices"
)

// TrackedFiles is the paths of the index that are neither in conflict nor marked
// skip-worktree, in order.
type TrackedFiles [][]byte

// TrackedFiles is [Repo.Tracked] for a caller that learns its paths one by one. It
// is empty if reading the index would need a process.
func (r *Repo) TrackedFiles() TrackedFiles {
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
