package ledger

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy means that another process holds a ledger's lock.
var ErrBusy = errors.New("another memo is updating this ledger")

// A Folder holds ledgers. It need not exist.
type Folder string

// A File is the place of one ledger in a folder.
type File struct{ dir, name string }

// File is where a session's ledger belongs. An id that is not a plain name on
// every file system is hashed.
func (d Folder) File(session string) File {
	if len(session) > 80 || strings.Trim(session, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		sum := sha256.Sum256([]byte(session))
		session = fmt.Sprintf("id.%x", sum[:16])
	}
	return File{string(d), session}
}

// Files lists the ledgers in the folder.
func (d Folder) Files() ([]File, error) {
	entries, err := os.ReadDir(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []File
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, File{string(d), name})
		}
	}
	return files, err
}

// Orphans lists the places that have a lock, and maybe parts, but no ledger.
func (d Folder) Orphans() (files []File) {
	locks, _ := os.ReadDir(filepath.Join(string(d), ".locks")) // no folder, no orphans
	for _, lock := range locks {
		if f := (File{string(d), lock.Name()}); !f.Exists() {
			files = append(files, f)
		}
	}
	return files
}

// Path is that of the ledger's main file.
func (f File) Path() string { return filepath.Join(f.dir, f.name+".json") }

func (f File) partsDir() string { return filepath.Join(f.dir, "parts", f.name) }
func (f File) lockPath() string { return filepath.Join(f.dir, ".locks", f.name) }

// Exists reports whether there is a ledger, sound or not.
func (f File) Exists() bool {
	_, err := os.Lstat(f.Path())
	return !errors.Is(err, fs.ErrNotExist)
}

// Size is the bytes in the ledger and its parts.
func (f File) Size() (size int64) {
	if info, err := os.Stat(f.Path()); err == nil {
		size = info.Size()
	}
	parts, _ := os.ReadDir(f.partsDir()) // most ledgers have none
	for _, part := range parts {
		if info, err := part.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}

// Locked runs work under the ledger's lock, or returns ErrBusy if that cannot
// be had within wait. The system drops the lock of a process that dies.
func (f File) Locked(wait time.Duration, work func() error) error {
	if err := os.MkdirAll(filepath.Dir(f.lockPath()), 0o700); err != nil {
		return err
	}
	lock := flock.New(f.lockPath(), flock.SetPermissions(0o600))
	defer lock.Close()
	held, err := lock.TryLock()
	if !held && err == nil && wait > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), wait)
		defer cancel()
		held, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	switch {
	case held:
		return work()
	case err == nil, errors.Is(err, context.DeadlineExceeded):
		return ErrBusy
	}
	return fmt.Errorf("lock %s: %w", f.lockPath(), err)
}

// Remove deletes the ledger, its parts and its lock, which the caller holds.
func (f File) Remove() error {
	if err := os.Remove(f.Path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.RemoveAll(f.partsDir())
	_ = os.Remove(f.lockPath()) // Windows refuses while it is held; it is empty
	return err
}

// Pruning is what the folder remembers of earlier prunes.
type Pruning struct {
	Version int       `json:"version"`
	Ran     time.Time `json:"ran"`
	Cutoff  time.Time `json:"cutoff"` // the latest time before which ledgers were deleted
}

func (d Folder) pruningPath() string { return filepath.Join(string(d), ".pruned.json") }

// Pruning is the zero value if there was no prune, or its record is lost.
func (d Folder) Pruning() Pruning {
	var p Pruning
	if load(d.pruningPath(), &p, &p.Version) != nil {
		return Pruning{}
	}
	return p
}

// SetPruning records a prune.
func (d Folder) SetPruning(ran, cutoff time.Time) error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	if earlier := d.Pruning().Cutoff; earlier.After(cutoff) {
		cutoff = earlier
	}
	return save(d.pruningPath(), Pruning{Version, ran, cutoff})
}
