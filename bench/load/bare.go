package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver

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

func openBare(ctx context.Context, name string) (s *bareStore, err error) {
	const connections = 16 // as a gateway has
	if strings.HasPrefix(name, "postgres") {
		s = &bareStore{
			or:     " | ",
			search: `SELECT body FROM notes, to_tsquery('english', $1) q WHERE words @@ q ORDER BY ts_rank(words, q) DESC LIMIT $2`,
			finish: []string{`CREATE INDEX ON notes USING gin (words)`, `VACUUM ANALYZE notes`},
		}
		if s.DB, err = sql.Open("pgx", name); err == nil {
			_, err = s.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS notes
				(text TEXT, body TEXT, words TSVECTOR GENERATED ALWAYS AS (to_tsvector('english', text)) STORED)`)
		}
	} else {
		s = &bareStore{
			or: " OR ", isSQLite: true,
			search: `SELECT body FROM notes WHERE notes MATCH $1 ORDER BY rank LIMIT $2`,
			finish: []string{`INSERT INTO notes (notes) VALUES ('optimize')`},
		}
		s.DB, err = sqlite.Open(ctx, name, []string{`CREATE VIRTUAL TABLE notes USING fts5(text, body UNINDEXED, tokenize = 'porter unicode61')`})
	}
	if err != nil {
		return nil, err
	}
	s.SetMaxOpenConns(connections)
	s.SetMaxIdleConns(connections)
	return s, nil
}

func row(it *workspace.Item) []any {
	body, _ := json.Marshal(it) // an item always encodes
	return []any{it.Text, string(body)}
}

func fillBare(ctx context.Context, name string, items []workspace.Item) error {
	const batch = 100
	s, err := openBare(ctx, name)
	if err != nil {
		return err
	}
	defer s.Close()
	err = sqlite.Write(ctx, s.DB, func(tx *sql.Tx) (err error) {
		for first := 0; err == nil && first < len(items); first += batch {
			var values []string
			var args []any
			for i := first; i < min(first+batch, len(items)); i++ {
				values, args = append(values, fmt.Sprintf("($%d, $%d)", len(args)+1, len(args)+2)), append(args, row(&items[i])...)
			}
			_, err = tx.Exec(`INSERT INTO notes (text, body) VALUES `+strings.Join(values, ", "), args...)
		}
		return err
	})
	for i := 0; err == nil && i < len(s.finish); i++ {
		_, err = s.ExecContext(ctx, s.finish[i])
	}
	return err
}

type bareRequest struct {
	Note  workspace.Item
	Query string
}

func (s *bareStore) answer(r *http.Request) (found []string, err error) {
	var in bareRequest
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		return nil, err
	}
	if err := s.add(&in.Note); err != nil {
		return nil, err
	}
	rows, err := s.Query(s.search, strings.Join(strings.Fields(in.Query), s.or), matches)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		found = append(found, "")
		if err := rows.Scan(&found[len(found)-1]); err != nil {
			return nil, err
		}
	}
	return found, rows.Err()
}

func (s *bareStore) add(it *workspace.Item) error {
	if s.isSQLite {
		s.writer.Lock()
		defer s.writer.Unlock()
	}
	_, err := s.Exec(`INSERT INTO notes (text, body) VALUES ($1, $2)`, row(it)...)
	return err
}

func serveBare(ctx context.Context, name string) error {
	s, err := openBare(ctx, name)
	if err != nil {
		return err
	}
	defer s.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if found, err := s.answer(r); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			fmt.Fprint(w, "[", strings.Join(found, ","), "]")
		}
	}))
	defer server.Close()
	fmt.Fprintln(os.Stderr, "Serving at", server.URL)
	<-ctx.Done()
	return nil
}
