package sqlite_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/memo/memo/internal/sqlite"
)

var migrations = []string{
	`CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')`,
	`ALTER TABLE notes ADD COLUMN tag TEXT DEFAULT 'added'`,
}

func openAndClose(t *testing.T, path string, migrations []string) error {
	db, err := sqlite.Open(t.Context(), path, migrations)
	if err != nil {
		return err
	}
	return db.Close()
}

func TestMigrationsRunOnceAndKeepData(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% folder", "memo.db")
	for _, list := range [][]string{migrations[:1], migrations, migrations} {
		if err := openAndClose(t, path, list); err != nil {
			t.Fatal(err)
		}
	}
	db, err := sqlite.Open(t.Context(), path, migrations)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var rows string
	if err := db.QueryRow(`SELECT group_concat(text || ' ' || tag) FROM notes`).Scan(&rows); err != nil || rows != "kept added" {
		t.Errorf("%q: %v", rows, err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%v: %v", info, err)
	}
	if err := openAndClose(t, path, migrations[:1]); !errors.Is(err, sqlite.ErrNewerSchema) {
		t.Errorf("an older program got %v", err)
	}
}

func TestAFailedMigrationChangesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memo.db")
	if err := openAndClose(t, path, []string{migrations[0], "NOT SQL"}); err == nil {
		t.Fatal("bad SQL was accepted")
	}
	if err := openAndClose(t, path, migrations); err != nil {
		t.Fatal(err)
	}
}

func TestACurrentDatabaseOpensWhileAnotherWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "memo.db")
	db, err := sqlite.Open(t.Context(), path, migrations)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	writing, err := db.Begin()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writing.Rollback() }()
	if err := openAndClose(t, path, migrations); err != nil {
		t.Fatal(err)
	}
}
