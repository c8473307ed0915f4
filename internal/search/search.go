// Package search is an inverted index, kept in SQL tables and scored by BM25 in Go,
// so that every database gives the same results. It does not know what its documents
// are.
//
// Documents are indexed by scope. A [Reader] sees some scopes, of one database or
// several, as one index, and takes its statistics from those alone. Its answers do not
// depend on the order in which the documents were added.
package search

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
)

// Tables, and then Indexes, make the schema. A doc is a document's number in its scope.
// Its row keeps its keys, so that removal never depends on the tokenizer. The columns
// workspace_id, item_id, session and written hold a [Scope]'s Owner and a [Document]'s
// ID, Series and Time.
const (
	Tables = `
CREATE TABLE search_scopes (
	scope        BIGINT PRIMARY KEY,
	workspace_id TEXT NOT NULL,
	version      INTEGER NOT NULL,
	docs         BIGINT NOT NULL,
	length       BIGINT NOT NULL,
	next_doc     BIGINT NOT NULL
);
CREATE TABLE search_docs (
	scope   BIGINT NOT NULL,
	doc     BIGINT NOT NULL,
	item_id TEXT NOT NULL,
	session BIGINT NOT NULL,
	written BIGINT NOT NULL,
	length  INTEGER NOT NULL,
	keys    BLOB NOT NULL,
	PRIMARY KEY (scope, doc)
);
CREATE UNIQUE INDEX search_docs_item ON search_docs (scope, item_id);
CREATE TABLE search_postings (
	scope     BIGINT NOT NULL,
	term      BLOB NOT NULL,
	first_doc BIGINT NOT NULL,
	block     BLOB NOT NULL,
	PRIMARY KEY (scope, term, first_doc)
);
`
	Indexes = `
CREATE INDEX search_docs_series ON search_docs (scope, session, written, item_id, doc);
CREATE INDEX search_docs_time ON search_docs (scope, written, item_id, doc);
`
)

// ErrRebuild asks for the index to be cleared and filled again.
var ErrRebuild = errors.New("the search index must be rebuilt")

// Tx is a transaction on SQLite or PostgreSQL.
type Tx interface {
	Exec(query string, args ...any) error
	// QueryEach runs a query with each list of arguments. Visit gets the list's index.
	QueryEach(query string, argLists [][]any, visit func(int, Row) error) error
}

// Row is the row that a query has come to.
type Row = interface{ Scan(dest ...any) error }

// A Scope is a set of documents that are read together or not at all.
type Scope struct {
	ID    int64
	Owner string // by which [Clear] finds it
	// Shared are keys that a Reader takes all of its documents to have.
	Shared []string
}

// NewScope returns one of an owner's scopes.
func NewScope(owner, name string) Scope { return Scope{ID: Hash(owner, name), Owner: owner} }

// Hash numbers a scope or a series, which spares every database a sequence.
func Hash(a, b string) int64 {
	sum := sha256.Sum256([]byte(a + "\x00" + b))
	return int64(binary.BigEndian.Uint64(sum[:]))
}
