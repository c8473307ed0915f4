package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"

	"github.com/memo/memo/internal/sqlite"
)

// ErrDamaged is the error of the call that finds the database damaged. The file is
// then gone, and [DB.Mend] makes an empty one.
var ErrDamaged = errors.New("this machine's copy of the workspace was damaged, and has been thrown away; try again, which rebuilds it")

// Mend opens the file anew if it is not the one that was opened: it was damaged, or
// someone deleted it.
func (db *DB) Mend(ctx context.Context) error {
	if db.isAtPath() {
		return nil
	}
	// A pool's connections open the path, so it only has to drop those that it has.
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
		if pool, err = sqlite.OpenCache(ctx, db.path, []string{schema}); !errors.Is(db.check(err), ErrDamaged) {
			break
		}
	}
	db.identify()
	return pool, err
}

func (db *DB) identify() {
	if info, err := os.Stat(db.path); err == nil {
		db.file.Store(&info)
	}
}

// check throws the file away if err says that it is damaged, unless another process
// has already put a new one in its place.
func (db *DB) check(err error) error {
	if _, garbled := errors.AsType[*json.SyntaxError](err); !garbled && !sqlite.IsDamaged(err) {
		return err
	}
	lock := flock.New(db.path + ".lock")
	if lock.Lock() == nil {
		defer func() { _ = lock.Unlock() }()
	}
	if db.isAtPath() {
		for _, suffix := range []string{"-wal", "-shm", ".current", ""} {
			if err := os.Remove(db.path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
				return fmt.Errorf("it is damaged, and cannot be thrown away: %w", err)
			}
		}
	}
	db.file.Store(nil)
	return ErrDamaged
}

func (db *DB) write(ctx context.Context, do func(*sql.Tx) error) error {
	return db.check(sqlite.Write(ctx, db.sql, do))
}
