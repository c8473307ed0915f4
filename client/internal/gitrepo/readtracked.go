package gitrepo

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sort"
)

// TrackedFiles is the paths of the index that are neither in conflict nor marked
// skip-worktree.
type TrackedFiles struct {
	IsWhole bool // the index has no others

	files    []trackedFile // in order
	exceptIn []string
}

type trackedFile struct {
	path, hash []byte
	stat       []byte // empty if it cannot be trusted
}

// TrackedFiles starts no process, unless for a watch, and is empty if it would
// need one. It leaves out the folders in exceptIn. The list is not the caller's to change.
func (r *Repo) TrackedFiles(exceptIn ...string) *TrackedFiles {
	if !r.lockWatch(context.Background()) {
		return r.findTracked(exceptIn...)
	}
	defer r.watch.mu.Unlock()
	if r.watch.tracked == nil || !slices.Equal(r.watch.tracked.exceptIn, exceptIn) {
		r.watch.tracked = r.findTracked(exceptIn...)
	}
	return r.watch.tracked
}

func (r *Repo) findTracked(exceptIn ...string) *TrackedFiles {
	t := &TrackedFiles{IsWhole: true, exceptIn: exceptIn}
	var written int64
	var kept []byte
	if info, err := os.Stat(filepath.Join(r.GitDir, "index")); err == nil {
		written = info.ModTime().UnixNano()
		t.files, kept = make([]trackedFile, 0, info.Size()/typicalEntrySize), make([]byte, 0, info.Size())
	}
	keep := func(part []byte) []byte {
		kept = append(kept, part...)
		return kept[len(kept)-len(part):]
	}
	ok := r.scanIndex(func(e indexEntry) {
		// A file that is as new as the index may have changed again within the clock's tick.
		if seconds, nanoseconds := statField(e.stat, statModified), statField(e.stat, statModified+4); int64(seconds)*1e9+int64(nanoseconds) >= written {
			e.stat = nil
		}
		if e.conflicted || e.skipWorktree {
			t.IsWhole = false
		} else if !slices.ContainsFunc(exceptIn, e.isIn) {
			t.files = append(t.files, trackedFile{keep(e.path), keep(e.hash), keep(e.stat)})
		}
	})
	if !ok {
		return &TrackedFiles{}
	}
	return t
}

// Len returns the number of files.
func (t *TrackedFiles) Len() int { return len(t.files) }

// Has reports whether the path, spelled as git does, is one of the files.
func (t *TrackedFiles) Has(path string) bool { return t.find(path) != nil }

func (t *TrackedFiles) find(path string) *trackedFile {
	i := sort.Search(len(t.files), func(i int) bool { return string(t.files[i].path) >= path })
	if i == len(t.files) || string(t.files[i].path) != path {
		return nil
	}
	return &t.files[i]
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

// Glance reads no file. It gives the index's blob id for one that nothing has touched
// since git read it, as `git status` tells that, or says that the disk has no such path.
func (r *Repo) Glance(files *TrackedFiles, path string) (blob string, absent bool) {
	if !filepath.IsLocal(path) {
		return "", false
	}
	var info fileInfo
	if err := info.lstat(r.Root + "/" + path); err != nil {
		return "", errors.Is(err, fs.ErrNotExist)
	}
	if file := files.find(path); file != nil && len(file.stat) > 0 && info.matches(file.stat) {
		return hex.EncodeToString(file.hash), false
	}
	return "", false
}

// ReadTracked is ReadFile for one of the [TrackedFiles]. Git has already kept such
// a path out of .git and submodules, which spares most of the system calls.
func (r *Repo) ReadTracked(path string, limit int64) ([]byte, error) {
	if name, err := cleanPath(path); err == nil {
		if content, ok := readWithoutLinks(r.Root+"/"+name, limit); ok {
			return content, nil
		}
	}
	return r.ReadFile(path, limit)
}
