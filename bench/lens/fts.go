package main

import (
	"cmp"
	"context"
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/internal/terms"
)

// fts is the peer: SQLite's FTS5 with the Porter stemmer, on the same driver.
type fts struct{ *sql.DB }

func openFTS(box *sandbox.Box) fts {
	schema := []string{`CREATE VIRTUAL TABLE notes USING fts5(text, evidence, tokenize = 'porter unicode61')`}
	return fts{must.Get(sqlite.Open(context.Background(), filepath.Join(box.Dir, "fts.db"), schema))}
}

func (f fts) add(notes []sandbox.Note) {
	must.Do(sqlite.Write(context.Background(), f.DB, func(tx *sql.Tx) error {
		for i, n := range notes {
			if _, err := tx.Exec(`INSERT INTO notes (rowid, text, evidence) VALUES (?, ?, ?)`, i, n.Text, strings.Join(n.Evidence, " ")); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`INSERT INTO notes (notes) VALUES ('optimize')`)
		return err
	}))
}

// A match is a note, by its index.
type match struct {
	index int
	score float64
}

// search returns the best notes first. It drops memo's stop words, which makes FTS5
// both better and faster.
func (f fts) search(text string, limit int) (found []match) {
	var words []string
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !terms.IsStopWord(strings.ToLower(word)) {
			words = append(words, `"`+word+`"`)
		}
	}
	if len(words) == 0 {
		return nil
	}
	rows, err := f.Query(`SELECT rowid, -rank, text FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT ?`, strings.Join(words, " OR "), limit)
	must.Do(err)
	defer rows.Close()
	for rows.Next() {
		var m match
		must.Do(rows.Scan(&m.index, &m.score, new(string)))
		found = append(found, m)
	}
	must.Do(rows.Err())
	return found
}

// withNeighbours ranks again, giving each note half the score of those next to it in
// its session.
func withNeighbours(found []match, notes []sandbox.Note) []match {
	all := make([]match, len(notes))
	for _, m := range found {
		for i, share := range map[int]float64{m.index - 1: 0.5, m.index: 1, m.index + 1: 0.5} {
			if i >= 0 && i < len(notes) && notes[i].Session == notes[m.index].Session {
				all[i] = match{i, all[i].score + share*m.score}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return slices.DeleteFunc(all, func(m match) bool { return m.score == 0 })
}
