package sqlite_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/memo/memo/internal/sqlite"
)

// readOnly takes the right to write in dir from this goroutine, root's too. Its
// thread ends with the test.
func readOnly(t *testing.T, dir string) {
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range append(files, dir) {
		if err := os.Chmod(path, 0o500); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(func() { _ = os.Chmod(dir, 0o700) })
	runtime.LockOSThread()
	var none [2]unix.CapUserData
	if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
		t.Fatal(err)
	}
}

func TestADatabaseInAReadOnlyFolderIsReadThroughACopy(t *testing.T) {
	dir, scratch := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	path := filepath.Join(dir, "memo.db")
	if err := openAndClose(t, path, migrations[:1]); err != nil {
		t.Fatal(err)
	}
	readOnly(t, dir)
	write := func(tx *sql.Tx) error { _, err := tx.Exec(`DELETE FROM notes`); return err }
	for _, path := range []string{path, filepath.Join(dir, "not", "made.db")} {
		for _, isCache := range []bool{false, true} {
			open := sqlite.Open
			if isCache {
				open = sqlite.OpenCache
			}
			db, err := open(t.Context(), path, migrations)
			if err != nil {
				t.Fatal(err)
			}
			var row string
			if err := db.QueryRow(`SELECT text || ' ' || tag FROM notes`).Scan(&row); err != nil || row != "kept added" {
				t.Errorf("%q: %v", row, err)
			}
			if err := sqlite.Write(t.Context(), db, write); isCache != (err == nil) || !isCache && !strings.Contains(err.Error(), dir) {
				t.Errorf("a write, to a cache (%v): %v", isCache, err)
			}
			if _, err := db.Exec(`DELETE FROM notes`); isCache != (err == nil) {
				t.Errorf("a bare write, to a cache (%v): %v", isCache, err)
			}
			_ = db.Close()
		}
	}
	if version, err := sqlite.Peek(t.Context(), path, "PRAGMA user_version"); err != nil || version != 1 {
		t.Errorf("the file is at version %d: %v", version, err)
	}
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
