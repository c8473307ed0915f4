// Package sqlite opens SQLite databases that many processes share, and brings
// their schemas up to date.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/problem"
)

// ErrNewerSchema means that a later release has migrated the database.
const ErrNewerSchema = problem.Sentinel("it was written by a newer memo")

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
// A commit is on disk when it returns. Where nothing may be written, it opens a
// copy that can only be read: see [Refusal].
func Open(ctx context.Context, path string, migrations []string) (*sql.DB, error) {
	flushLog(path)
	db, err := open(ctx, path, migrations, flushed)
	if IsReadOnly(err) {
		return openSnapshot(ctx, path, migrations, fmt.Errorf("%s is read-only, or not yours to write in", filepath.Dir(path)))
	}
	return db, err
}

// flushLog is for a process that was killed between writing a commit and flushing
// it. SQLite takes such a commit as made. It keeps no lock on the log to be dropped.
func flushLog(path string) {
	if log, err := os.OpenFile(path+"-wal", os.O_WRONLY, 0); err == nil {
		_ = log.Sync() // a failing disk fails the next commit too
		_ = log.Close()
	}
}

// OpenCache is Open for what can be made again. Commits do not wait for the
// disk, so a power cut may undo the last ones, but leaves the database sound.
// Where nothing may be written, they go to a copy that lasts until it is closed.
func OpenCache(ctx context.Context, path string, migrations []string) (db *sql.DB, err error) {
	// SQLite would open a read-only file without a word.
	lock, err := os.OpenFile(path+".lock", os.O_WRONLY, 0)
	if err == nil {
		_ = lock.Close()
	}
	if !IsReadOnly(err) {
		db, err = open(ctx, path, migrations, unflushed)
	}
	if IsReadOnly(err) {
		return openSnapshot(ctx, path, migrations, nil)
	}
	return db, err
}

// OpenUnchanged is Open for a database that is only to be read, such as a backup.
// It migrates a copy, so the release that wrote the file can still open it.
func OpenUnchanged(ctx context.Context, path string, migrations []string) (*sql.DB, error) {
	if version, err := Peek(ctx, path, "PRAGMA user_version"); err != nil || version >= len(migrations) {
		return Open(ctx, path, migrations)
	}
	return openSnapshot(ctx, path, migrations, errors.New(path+" was opened only to be read"))
}

// Peek asks an existing database for one number, whatever its schema.
func Peek(ctx context.Context, path, query string) (number int, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return 0, err
	}
	// The second way needs no -shm file beside it, and so works in a read-only folder.
	for _, way := range []string{"_pragma=busy_timeout(" + busyMilliseconds + ")", "immutable=1"} {
		var db *sql.DB
		if db, err = sql.Open("sqlite", uri(path, way)); err != nil {
			break
		}
		err = db.QueryRowContext(ctx, query).Scan(&number)
		if _ = db.Close(); !IsReadOnly(err) {
			break
		}
	}
	return number, err
}

// OpenForeign opens another program's database, which must exist, only to read it.
func OpenForeign(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return sql.Open("sqlite", uri(path, "mode=ro&_pragma=busy_timeout(1000)"))
}

// uri escapes an absolute path, because the driver reads options after a "?".
func uri(path, options string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}).String()
}

func open(ctx context.Context, path string, migrations []string, flushing string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", uri(path, options+flushing))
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
	if err := atomicfile.MkdirAll(filepath.Dir(path), 0o700); err != nil {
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
		return problem.Wrap(ErrNewerSchema, "upgrade memo to open it")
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
func IsDamaged(err error) bool { return hasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB) }

// IsReadOnly reports whether err says that the file or its folder may not be written.
func IsReadOnly(err error) bool {
	return hasCode(err, codes.SQLITE_READONLY, codes.SQLITE_CANTOPEN) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// IsFull covers any failure of the disk, since SQLite reports a quota as one.
func IsFull(err error) bool {
	return hasCode(err, codes.SQLITE_FULL, codes.SQLITE_IOERR) || errors.Is(err, syscall.ENOSPC)
}

// IsBusy reports whether err says that another writer kept the lock for too long.
func IsBusy(err error) bool { return hasCode(err, codes.SQLITE_BUSY) }

func hasCode(err error, primary ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(primary, failure.Code()&0xff)
}

// Write runs do in a transaction, which commits if do returns nil.
func Write(ctx context.Context, db *sql.DB, do func(*sql.Tx) error) error {
	if err := Refusal(db); err != nil {
		return err
	}
	return WriteCache(ctx, db, do)
}

// WriteCache is Write for tables that can be made again, such as an index. Where db
// stands in for a database that cannot be written, the change lasts until it is closed.
func WriteCache(ctx context.Context, db *sql.DB, do func(*sql.Tx) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	if Refusal(db) != nil {
		if _, err := conn.ExecContext(ctx, "PRAGMA query_only = off"); err != nil {
			return err
		}
		defer func() { _, _ = conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA query_only = on") }()
	}
	tx, err := conn.BeginTx(ctx, nil)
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
