package main

import (
	"context"
	"database/sql"
	"strings"
	"unicode"

	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/internal/terms"
)

// fts is the peer: SQLite's FTS5 with the Porter stemmer, on the same driver.
type fts struct{ *sql.DB }

func openFTS(path string) (fts, error) {
	db, err := sqlite.Open(context.Background(), path, []string{`CREATE VIRTUAL TABLE notes USING fts5(text, evidence, tokenize = 'porter unicode61')`})
	return fts{db}, err
}

func (f fts) add(notes []note) error {
	return sqlite.Write(context.Background(), f.DB, func(tx *sql.Tx) error {
		for i, n := range notes {
			if _, err := tx.Exec(`INSERT INTO notes (rowid, text, evidence) VALUES (?, ?, ?)`, i, n.Text, strings.Join(n.Evidence, " ")); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`INSERT INTO notes (notes) VALUES ('optimize')`)
		return err
	})
}

// search returns the indexes of the best notes. It drops memo's stop words,
// which makes FTS5 both better and faster.
func (f fts) search(text string, limit int) (found []int, err error) {
	var words []string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !terms.IsStopWord(strings.ToLower(word)) {
			words = append(words, `"`+word+`"`)
		}
	}
	if len(words) == 0 {
		return nil, nil
	}
	rows, err := f.Query(`SELECT rowid, text FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?`, strings.Join(words, " OR "), limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var index int
		if err := rows.Scan(&index, new(string)); err != nil {
			return nil, err
		}
		found = append(found, index)
	}
	return found, rows.Err()
}
