// Package search is the gateway's inverted index, ranked by BM25 in Go so that
// every database gives the same results.
//
// Items are indexed by scope: a workspace's shared items are one scope, and
// each member's private items are another. A reader's statistics come from the
// scopes that they may read, so a private item never moves anyone else's score.
package search

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/memo/memo/workspace"
)

// Schema creates the index's tables. A document is an item's number within its
// scope; it keeps its keys so that removal never depends on the tokenizer. The
// documents from a scope's "embedded" up are the queue for its embedding model.
// Preferences are also listed by member, whom they follow between workspaces.
const Schema = `
CREATE TABLE search_scopes (
	scope        BIGINT PRIMARY KEY,
	workspace_id TEXT NOT NULL,
	version      INTEGER NOT NULL,
	docs         BIGINT NOT NULL,
	length       BIGINT NOT NULL,
	next_doc     BIGINT NOT NULL,
	model        TEXT NOT NULL DEFAULT '',
	embedded     BIGINT NOT NULL DEFAULT 0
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
CREATE INDEX search_docs_session ON search_docs (scope, session, written, doc);
CREATE INDEX search_docs_written ON search_docs (scope, written, doc);
CREATE TABLE search_postings (
	scope     BIGINT NOT NULL,
	term      BLOB NOT NULL,
	first_doc BIGINT NOT NULL,
	block     BLOB NOT NULL,
	PRIMARY KEY (scope, term, first_doc)
);
CREATE TABLE search_preferences (
	member_id    TEXT NOT NULL,
	workspace_id TEXT NOT NULL,
	item_id      TEXT NOT NULL,
	PRIMARY KEY (member_id, workspace_id, item_id)
);
CREATE TABLE search_vectors (
	scope  BIGINT NOT NULL,
	doc    BIGINT NOT NULL,
	model  TEXT NOT NULL,
	vector BLOB NOT NULL,
	PRIMARY KEY (scope, doc)
);
`

// scopeID names the items that owner alone may read, or with no owner, the
// shared ones. Hashing spares every database a sequence.
func scopeID(workspaceID, owner string) int64 { return hash(workspaceID, owner) }

func scopeOf(workspaceID string, it *workspace.Item) int64 {
	if it.Visibility == workspace.Private {
		return scopeID(workspaceID, "member "+it.AuthorID)
	}
	return scopeID(workspaceID, "")
}

func readableScopes(workspaceID, member string) [2]int64 {
	return [2]int64{scopeID(workspaceID, ""), scopeID(workspaceID, "member "+member)}
}

func hash(a, b string) int64 {
	sum := sha256.Sum256([]byte(a + "\x00" + b))
	return int64(binary.BigEndian.Uint64(sum[:]))
}
