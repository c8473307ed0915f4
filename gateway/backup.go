package gateway

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/internal/atomicfile"
)

// Database names the gateway's database, without its password.
func (g *Gateway) Database() string { return g.store.Name() }

// Backup writes one consistent view of the database to a new SQLite file,
// whichever kind the database is. Others may go on reading and writing.
func (g *Gateway) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s exists, or cannot be reached; give the path of a new file", path)
	}
	return buildFile(ctx, path, func(backup *store.Store) error { return g.store.Backup(ctx, backup) }, nil)
}

// buildFile fills a new database beside path, and moves it there once it is whole
// and on disk. MakeWay, if there is one, runs just before the move.
func buildFile(ctx context.Context, path string, fill func(*store.Store) error, makeWay func() error) error {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".memo-backup-")
	if err != nil {
		return fmt.Errorf("write in %s: %w; choose a folder that exists and is writable", filepath.Dir(path), errors.Unwrap(err))
	}
	defer func() { _ = os.RemoveAll(dir) }()
	draft := filepath.Join(dir, "draft")
	s, err := store.Open(ctx, draft, nil)
	if err != nil {
		return err
	}
	// Closing moves the write-ahead log into the file, and flushes it.
	if err := errors.Join(fill(s), s.Close()); err != nil {
		return err
	}
	if _, err := os.Stat(draft + "-wal"); err == nil {
		return errors.New("the file could not be finished; check that the disk has room for twice its size")
	}
	if makeWay != nil {
		if err := makeWay(); err != nil {
			return err
		}
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(path))
}
