package gitrepo

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
)

// TrackedFiles is the paths of the index that are neither in conflict nor marked
// skip-worktree, in order.
type TrackedFiles []trackedFile

type trackedFile struct {
	path, hash []byte
	stat       []byte // nil if it cannot be trusted
}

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
	var written int64
	if info, err := os.Stat(filepath.Join(r.GitDir, "index")); err == nil {
		written, files = info.ModTime().UnixNano(), make(TrackedFiles, 0, info.Size()/typicalEntrySize)
	}
	ok := r.scanIndex(func(e indexEntry) {
		// A file that is as new as the index may have changed again within the clock's tick.
		if seconds, nanoseconds := statField(e.stat, statModified), statField(e.stat, statModified+4); int64(seconds)*1e9+int64(nanoseconds) >= written {
			e.stat = nil
		}
		if !e.conflicted && !e.skipWorktree {
			files = append(files, trackedFile{e.path, e.hash, e.stat})
		}
	})
	if !ok {
		return nil
	}
	return files
}

// Has reports whether the path, spelled as git does, is one of the files.
func (t TrackedFiles) Has(path string) bool {
	_, found := t.find(path)
	return found
}

func (t TrackedFiles) find(path string) (int, bool) {
	return slices.BinarySearchFunc(t, []byte(path), func(f trackedFile, path []byte) int { return bytes.Compare(f.path, path) })
}

// Offsets in an index entry's stat data. A time is seconds, then nanoseconds.
const (
	statChanged  = 0
	statModified = 8
	statInode    = 20
	statSize     = 36

	typicalEntrySize = 100
)

func statField(stat []byte, offset int) uint32 { return binary.BigEndian.Uint32(stat[offset:]) }

// UntouchedBlob returns the index's blob id for a file that nothing has touched since
// git read it, as `git status` tells that. It is empty for any other, and reads no file.
func (r *Repo) UntouchedBlob(files TrackedFiles, path string) string {
	if i, found := files.find(path); found && files[i].stat != nil && matchesStat(r.Root+"/"+path, files[i].stat) {
		return hex.EncodeToString(files[i].hash)
	}
	return ""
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
