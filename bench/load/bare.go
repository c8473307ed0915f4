package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

// bareStore is the peer: one table under the database's own full-text index,
// with no keys, duplicate check, history or feed.
type bareStore struct {
	*sql.DB
	search   string
	or       string     // joins a query's words
	finish   []string   // after it is filled
	writer   sync.Mutex // held only for SQLite, whose writers would otherwise poll
	isSQLite bool
}

func openBare(ctx context.Context, name string) (s *bareStore) {
	const connections = 16 // as a gateway has
	if strings.HasPrefix(name, "postgres") {
		s = &bareStore{
			or:     " | ",
			search: `SELECT body FROM notes, to_tsquery('english', $1) q WHERE words @@ q ORDER BY ts_rank(words, q) DESC LIMIT $2`,
			finish: []string{`CREATE INDEX ON notes USING gin (words)`, `VACUUM ANALYZE notes`},
		}
		s.DB = must.Get(sql.Open("pgx", name))
		must.Get(s.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS notes
			(text TEXT, body TEXT, words TSVECTOR GENERATED ALWAYS AS (to_tsvector('english', text)) STORED)`))
	} else {
		s = &bareStore{
			or: " OR ", isSQLite: true,
			search: `SELECT body FROM notes WHERE notes MATCH $1 ORDER BY rank LIMIT $2`,
			finish: []string{`INSERT INTO notes (notes) VALUES ('optimize')`},
		}
		s.DB = must.Get(sqlite.Open(ctx, name, []string{`CREATE VIRTUAL TABLE notes USING fts5(text, body UNINDEXED, tokenize = 'porter unicode61')`}))
	}
	s.SetMaxOpenConns(connections)
	s.SetMaxIdleConns(connections)
	return s
}

func row(it *workspace.Item) []any { return []any{it.Text, must.JSON(it)} }

func fillBare(ctx context.Context, name string, items []workspace.Item) {
	s := openBare(ctx, name)
	defer s.Close()
	tx := must.Get(s.BeginTx(ctx, nil))
	for batch := range slices.Chunk(items, 100) {
		var values []string
		var args []any
		for i := range batch {
			values = append(values, fmt.Sprintf("($%d, $%d)", len(args)+1, len(args)+2))
			args = append(args, row(&batch[i])...)
		}
		must.Get(tx.Exec(`INSERT INTO notes (text, body) VALUES `+strings.Join(values, ", "), args...))
	}
	must.Do(tx.Commit())
	for _, statement := range s.finish {
		must.Get(s.ExecContext(ctx, statement))
	}
}

type bareRequest struct {
	Note  workspace.Item
	Query string
}

func (s *bareStore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := must.Try(func() {
		var in bareRequest
		must.Do(json.NewDecoder(r.Body).Decode(&in))
		s.add(&in.Note)
		found := must.Column[string](s.DB, s.search, strings.Join(strings.Fields(in.Query), s.or), matches)
		fmt.Fprint(w, "[", strings.Join(found, ","), "]")
	})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (s *bareStore) add(it *workspace.Item) {
	if s.isSQLite {
		s.writer.Lock()
		defer s.writer.Unlock()
	}
	must.Get(s.Exec(`INSERT INTO notes (text, body) VALUES ($1, $2)`, row(it)...))
}

func serveBare(ctx context.Context, name string) {
	s := openBare(ctx, name)
	defer s.Close()
	server := httptest.NewServer(s)
	defer server.Close()
	fmt.Fprintln(os.Stderr, "Serving at", server.URL)
	<-ctx.Done()
}
