// Package labelled reads notes, and the queries that need them.
package labelled

import (
	"embed"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
)

// The sets of coding tasks are model-labelled, and named for their corpora.
//
//go:embed testdata/*.jsonl
var tasks embed.FS

// A Set is notes and queries.
type Set struct {
	Notes   []sandbox.Note
	Refs    []string // each note's name
	Queries []Query
}

// A Query lists the refs of the notes that answer it.
type Query struct {
	Query    string
	Changed  []string // files of the work tree
	Relevant []string
}

// Parse reads a set from JSON lines.
func Parse(notes, queries []byte) Set {
	s := Set{Notes: must.Lines[sandbox.Note](string(notes)), Queries: must.Lines[Query](string(queries))}
	for _, note := range must.Lines[struct{ Ref string }](string(notes)) {
		s.Refs = append(s.Refs, note.Ref)
	}
	return s
}

// Tasks returns the set for rxjs or ra-core.
func Tasks(corpus string) Set {
	return Parse(must.Get(tasks.ReadFile("testdata/"+corpus+".notes.jsonl")), must.Get(tasks.ReadFile("testdata/"+corpus+".tasks.jsonl")))
}

// Write stores the notes, and returns each one's item id by its ref.
func (s Set) Write(box *sandbox.Box) map[string]string {
	ids := map[string]string{}
	for i, item := range box.Note(s.Notes) {
		ids[s.Refs[i]] = item.ID
	}
	return ids
}
