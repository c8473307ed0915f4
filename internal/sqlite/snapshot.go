package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"modernc.org/sqlite"

	"github.com/memo/memo/internal/problem"
)

// A snapshot is a private copy of a database, which goes when its pool is closed.
type snapshot struct {
	sqlite.Driver
	dir, name string
	refusal   error // of writes
}

// connector is apart because a [driver.Connector] has a method named Driver.
type connector struct{ *snapshot }

func (c connector) Connect(context.Context) (driver.Conn, error) { return c.Open(c.name) }
func (c connector) Driver() driver.Driver                        { return c.snapshot }
func (c connector) Close() error                                 { return os.RemoveAll(c.dir) }

// Refusal says why db takes no writes, if it stands in for a database that cannot
// be written.
func Refusal(db *sql.DB) error {
	if s, ok := db.Driver().(*snapshot); ok {
		return s.refusal
	}
	return nil
}

// openSnapshot migrates a copy of the database, or an empty one if there is none.
// It takes writes only if there is no refusal.
func openSnapshot(ctx context.Context, path string, migrations []string, refusal error) (*sql.DB, error) {
	dir, err := os.MkdirTemp("", "memo-snapshot-")
	if err != nil {
		return nil, problem.Wrap(fmt.Errorf("read %s through a copy: %w", path, err), "set TMPDIR to a folder that you may write to")
	}
	copied := filepath.Join(dir, "db")
	var migrated *sql.DB
	if err = copyAtRest(path, copied); err == nil {
		migrated, err = open(ctx, copied, migrations, unflushed)
	}
	if err != nil {
		_ = os.RemoveAll(dir)
		return nil, fmt.Errorf("read %s through a copy: %w", path, err)
	}
	_ = migrated.Close() // its log is read again, if it stays
	s := &snapshot{dir: dir, name: uri(copied, options+unflushed), refusal: refusal}
	if refusal != nil {
		s.name += "&_pragma=query_only(on)"
	}
	return sql.OpenDB(connector{s}), nil
}

// Restore replaces all of db with the database at path, if that is sound and has the
// same version of the schema. It changes nothing if it fails.
func Restore(ctx context.Context, db *sql.DB, path string) error {
	if _, err := os.Stat(path); err != nil { // or SQLite would make it
		return err
	}
	want, err := schemaVersion(ctx, db)
	if err != nil {
		return err
	}
	if version, err := Peek(ctx, path, `SELECT user_version FROM pragma_user_version, pragma_quick_check WHERE quick_check = 'ok'`); err != nil || version != want {
		return cmp.Or(err, fmt.Errorf("%s has schema %d, not %d", path, version, want))
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	type restorer interface {
		NewRestore(uri string) (*sqlite.Backup, error)
	}
	return conn.Raw(func(raw any) error {
		backup, err := raw.(restorer).NewRestore(uri(path, "mode=ro"))
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return errors.Join(err, backup.Finish())
	})
}

// copyAtRest tries again if the files change meanwhile, since a process outside a
// sandbox may write what one inside it can only read.
func copyAtRest(from, to string) error {
	const tries = 20
	for range tries {
		before := stamp(from) + stamp(from+"-wal")
		if err := cmp.Or(copyFile(from, to), copyFile(from+"-wal", to+"-wal")); err != nil || before == stamp(from)+stamp(from+"-wal") {
			return err
		}
	}
	return problem.New("it keeps changing", "try again")
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "none"
	}
	return fmt.Sprint(info.Size(), info.ModTime())
}

// copyFile makes an empty file of a missing one, which to SQLite is the same.
func copyFile(from, to string) (err error) {
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, target.Close()) }()
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	_, err = io.Copy(target, source)
	return err
}
