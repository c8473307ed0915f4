// Package sqlite opens SQLite databases that many processes share, and brings
// their schemas up to date.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// ErrNewerSchema means that a later release has migrated the database.
const ErrNewerSchema = constantError("it was written by a newer memo; upgrade memo to open it")

// A constantError can be named again by another package at no cost before main.
type constantError string

func (e constantError) Error() string { return string(e) }

const busyMilliseconds = "30000"

// Immediate transactions wait for the write lock at the start, where the busy
// timeout applies; a read that upgrades later would fail at once. Secure delete
// zeroes what is purged.
const options = "_txlock=immediate&_pragma=busy_timeout(" + busyMilliseconds + ")&_pragma=foreign_keys(on)&_pragma=secure_delete(on)"

// On macOS only fullfsync empties the drive's own cache.
const (
	flushed   = "&_pragma=synchronous(full)&_pragma=fullfsync(on)"
	unflushed = "&_pragma=synchronous(normal)"
)

// Open opens the database at path, creating it with mode 0600, and applies the
// migrations that it lacks. Its schema version is the number applied, so the
// list only ever grows. A current database is opened without any lock.
// A commit is on disk when it returns.
func Open(ctx context.Context, path string, migrations []string) (*sql.DB, error) {
	return open(ctx, path, migrations, options+flushed)
}

// OpenCache is Open for what can be made again. Commits do not wait for the
// disk, so a power cut may undo the last ones, but leaves the database sound.
func OpenCache(ctx context.Context, path string, migrations []string) (*sql.DB, error) {
	return open(ctx, path, migrations, options+unflushed)
}

func open(ctx context.Context, path string, migrations []string, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// The path is escaped because the driver reads options after a "?".
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if version, err := schemaVersion(ctx, db); err == nil && version == len(migrations) {
			return db, nil
		}
	}
	if err := migrate(ctx, db, path, migrations); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("open database %s: %w", path, err)
	}
	return db, nil
}

func schemaVersion(ctx context.Context, db *sql.DB) (version int, err error) {
	err = db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version)
	return version, err
}

// migrate holds a file lock, because SQLite does not wait for other processes
// when it turns WAL mode on.
func migrate(ctx context.Context, db *sql.DB, path string, migrations []string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	// Opening and closing an existing file would drop this process's SQLite locks.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return err
	}
	version, err := schemaVersion(ctx, db)
	switch {
	case err != nil:
		return err
	case version > len(migrations):
		return ErrNewerSchema
	case version == len(migrations):
		return nil
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return Write(ctx, db, func(tx *sql.Tx) error {
		for i := version; i < len(migrations); i++ {
			if _, err := tx.ExecContext(ctx, migrations[i]); err != nil {
				return fmt.Errorf("migration %d: %w", i+1, err)
			}
		}
		_, err := tx.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", len(migrations)))
		return err
	})
}

// IsDamaged reports whether err says that the file is not a sound database.
func IsDamaged(err error) bool {
	const primary = 0xff // of an extended code
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code()&primary == codes.SQLITE_CORRUPT || failure.Code()&primary == codes.SQLITE_NOTADB)
}

// Write runs do in a transaction, which commits if do returns nil.
func Write(ctx context.Context, db *sql.DB, do func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Scrub empties the write-ahead log, which still holds the pages of deleted
// rows. With a reader in the way, the log goes at a later checkpoint: writers
// wait while it does, and a backup reads for long.
func Scrub(ctx context.Context, db *sql.DB) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	_, err = conn.ExecContext(ctx, "PRAGMA busy_timeout = 500; PRAGMA wal_checkpoint(TRUNCATE)")
	_, resetErr := conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA busy_timeout = "+busyMilliseconds)
	return errors.Join(err, resetErr)
}
