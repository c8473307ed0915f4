// Package dbtest gives tests empty databases for a gateway.
//
// MEMO_TEST_POSTGRES is the URL of a PostgreSQL server that tests may fill.
// MEMO_TEST_DB=postgres runs the tests that would use SQLite on it.
package dbtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// OnPostgres reports whether [New] gives PostgreSQL.
func OnPostgres() bool { return os.Getenv("MEMO_TEST_DB") == "postgres" }

// New returns the name of an empty database of the kind that this run tests.
func New(t testing.TB) string {
	t.Helper()
	if OnPostgres() {
		return Postgres(t)
	}
	return SQLite(t)
}

// SQLite returns the path for a database.
func SQLite(t testing.TB) string { return filepath.Join(t.TempDir(), "memo.db") }

// Postgres returns the URL of an empty database, which goes when the test ends.
// Without a server it skips the test, or in CI fails it.
func Postgres(t testing.TB) string {
	t.Helper()
	server := os.Getenv("MEMO_TEST_POSTGRES")
	if server == "" {
		const reason = "MEMO_TEST_POSTGRES names no PostgreSQL server; `.ci/postgres start` runs one"
		if os.Getenv("CI") != "" || OnPostgres() {
			t.Fatal(reason)
		}
		t.Skip(reason)
	}
	name, drop, err := NewSchema(server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := drop(); err != nil {
			t.Error(err)
		}
	})
	return name
}

// NewSchema returns a URL that sees only a new schema on the server, which is
// much quicker to make and drop than a database.
func NewSchema(server string) (name string, drop func() error, err error) {
	u, err := url.Parse(server)
	if err != nil {
		return "", nil, err
	}
	schema, query := "test_"+strings.ToLower(rand.Text()), u.Query()
	query.Set("search_path", schema)
	u.RawQuery = query.Encode()
	drop = func() error { return execute(server, "DROP SCHEMA "+schema+" CASCADE") }
	return u.String(), drop, execute(server, "CREATE SCHEMA "+schema)
}

func execute(server, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	_, err = conn.Exec(ctx, statement)
	return err
}
