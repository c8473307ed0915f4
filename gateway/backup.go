package gateway

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/store"
)

// ErrNotEmpty is Restore's refusal to overwrite a database that is in use.
var ErrNotEmpty = errors.New("the database already has accounts")

// Database names the gateway's database, without its password.
func (g *Gateway) Database() string { return g.store.Name() }

// Backup writes one consistent view of the database to a new SQLite file,
// whichever kind the database is. Others may go on reading and writing.
func (g *Gateway) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s exists, or cannot be reached; give the path of a new file", path)
	}
	dir, err := os.MkdirTemp(filepath.Dir(path), ".memo-backup-")
	if err != nil {
		return fmt.Errorf("write in %s: %w; choose a folder that exists and is writable", filepath.Dir(path), errors.Unwrap(err))
	}
	defer func() { _ = os.RemoveAll(dir) }()
	draft := filepath.Join(dir, "draft")
	backup, err := store.Open(ctx, draft, nil)
	if err != nil {
		return err
	}
	// Closing moves the write-ahead log into the file, and syncs it.
	if err := errors.Join(g.store.Backup(ctx, backup), backup.Close()); err != nil {
		return err
	}
	if _, err := os.Stat(draft + "-wal"); err == nil {
		return errors.New("the backup could not be finished; check that the disk has room for twice its size")
	}
	return os.Rename(draft, path)
}

// Restore fills the database from a backup, or from another gateway's database,
// all or nothing. One of the two must be SQLite. Clients then see a new epoch.
// Unless replace is set, the database must be unused.
func (g *Gateway) Restore(ctx context.Context, path string, replace bool) error {
	if err := database.CheckExists(ctx, path); err != nil {
		return err
	}
	from, err := store.Open(ctx, path, nil)
	if err != nil {
		return err
	}
	defer func() { _ = from.Close() }()
	if restored, err := g.store.Restore(ctx, from, replace); restored || err != nil {
		return err
	}
	return ErrNotEmpty
}
