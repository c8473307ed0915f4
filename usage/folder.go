package usage

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A ledgerFile is the place of one ledger in the folder.
type ledgerFile struct{ dir, name string }

// file is where a session's ledger belongs. An id that is not a plain name on
// every file system is hashed.
func (ls Ledgers) file(session string) ledgerFile {
	if len(session) > 80 || strings.Trim(session, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		sum := sha256.Sum256([]byte(session))
		session = fmt.Sprintf("id.%x", sum[:16])
	}
	return ledgerFile{ls.dir, session}
}

// files lists the ledgers in the folder.
func (ls Ledgers) files() ([]ledgerFile, error) {
	entries, err := os.ReadDir(ls.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []ledgerFile
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".json"); ok && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, ledgerFile{ls.dir, name})
		}
	}
	return files, err
}

// orphans lists the places that have a lock, and maybe parts, but no ledger.
func (ls Ledgers) orphans() (files []ledgerFile) {
	locks, _ := os.ReadDir(filepath.Join(ls.dir, ".locks")) // no folder, no orphans
	for _, lock := range locks {
		if f := (ledgerFile{ls.dir, lock.Name()}); !f.exists() {
			files = append(files, f)
		}
	}
	return files
}

func (f ledgerFile) path() string { return filepath.Join(f.dir, f.name+".json") }

func (f ledgerFile) partsDir() string { return filepath.Join(f.dir, "parts", f.name) }
func (f ledgerFile) lockPath() string { return filepath.Join(f.dir, ".locks", f.name) }

func (f ledgerFile) partPath(n int) string {
	return filepath.Join(f.partsDir(), strconv.Itoa(n)+".json")
}

// exists reports whether there is a ledger, sound or not.
func (f ledgerFile) exists() bool {
	_, err := os.Lstat(f.path())
	return !errors.Is(err, fs.ErrNotExist)
}

// size is the bytes in the ledger and its parts.
func (f ledgerFile) size() (size int64) {
	if info, err := os.Stat(f.path()); err == nil {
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

// locked runs work under the ledger's lock, or returns errBusy if that cannot
// be had within wait. The system drops the lock of a process that dies.
func (f ledgerFile) locked(wait time.Duration, work func() error) error {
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
		return errBusy
	}
	return fmt.Errorf("lock %s: %w", f.lockPath(), err)
}

// remove deletes the ledger, its parts and its lock, which the caller holds.
func (f ledgerFile) remove() error {
	if err := os.Remove(f.path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.RemoveAll(f.partsDir())
	_ = os.Remove(f.lockPath()) // Windows refuses while it is held; it is empty
	return err
}
