package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/sqlite"
)

// ErrDamaged is the error of the call that finds the database damaged. The file is
// then gone, and [DB.Reopen] makes an empty one.
var ErrDamaged error = &problem.Error{Cause: problem.Sentinel("this machine's copy of the workspace was damaged, and has been thrown away"), Fix: "try again, which rebuilds it"}

// Reopen switches to a new file if the open one was damaged or deleted.
func (db *DB) Reopen(ctx context.Context) error {
	if db.isAtPath() {
		return nil
	}
	// New connections open the path afresh, so dropping the idle ones is enough.
	const idle = 2
	db.sql.SetMaxIdleConns(0)
	defer db.sql.SetMaxIdleConns(idle)
	fresh, err := db.open(ctx)
	if err != nil {
		return err
	}
	return fresh.Close()
}

func (db *DB) isAtPath() bool {
	now, err := os.Stat(db.path)
	opened := db.file.Load()
	return err == nil && opened != nil && os.SameFile(now, *opened)
}

func (db *DB) open(ctx context.Context) (pool *sql.DB, err error) {
	for range 2 {
		db.identify()
		if pool, err = sqlite.OpenCache(ctx, db.path, db.schema); !errors.Is(db.check(err), ErrDamaged) {
			break
		}
	}
	db.identify()
	return pool, db.explain(err)
}

func (db *DB) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	folder, copies := filepath.Split(filepath.Dir(db.path))
	folder, cause := filepath.Clean(folder), fmt.Errorf("the local copy of the workspace: %w", err)
	if sqlite.IsFull(err) {
		return problem.Wrap(cause, "the disk that holds %s may be full: make room, and try again", folder)
	}
	return problem.Wrap(cause, "the folder %q in %s is safe to delete", copies, folder)
}

func (db *DB) identify() {
	if info, err := os.Stat(db.path); err == nil {
		db.file.Store(&info)
	}
}

func isDamaged(err error) bool {
	return sqlite.IsDamaged(err) || errors.As(err, new(*json.SyntaxError)) || errors.As(err, new(*jsontext.SyntacticError))
}

// check explains an error. If that says that the file is damaged, it deletes the file,
// unless another process has already replaced it.
func (db *DB) check(err error) error {
	if !isDamaged(err) {
		return db.explain(err)
	}
	lock := flock.New(db.path + ".lock")
	if lock.Lock() == nil {
		defer func() { _ = lock.Unlock() }()
	}
	if db.isAtPath() {
		for _, suffix := range []string{"-wal", "-shm", ".current", ""} {
			if err := os.Remove(db.path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
				return db.explain(fmt.Errorf("it is damaged, and cannot be thrown away: %w", err))
			}
		}
	}
	db.file.Store(nil)
	return ErrDamaged
}

func (db *DB) write(ctx context.Context, do func(*sqlite.Prepared)) error {
	return db.check(db.index().write(ctx, do))
}
