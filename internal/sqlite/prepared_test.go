package sqlite_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/memo/memo/internal/sqlite"
)

func TestNothingRunsAfterSQLiteHasRolledBack(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE t (n INTEGER PRIMARY KEY ON CONFLICT ROLLBACK)`); err != nil {
		t.Fatal(err)
	}
	err = sqlite.Write(t.Context(), db, func(plain *sql.Tx) error {
		tx := sqlite.Prepare(t.Context(), plain)
		for _, n := range []int{1, 1, 2} {
			tx.Run(`INSERT INTO t VALUES (?)`, n)
		}
		return tx.Err()
	})
	var rows int
	if countErr := db.QueryRow(`SELECT count(*) FROM t`).Scan(&rows); err == nil || countErr != nil || rows != 0 {
		t.Errorf("the write gave %v and left %d rows (%v)", err, rows, countErr)
	}
}
