package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

const capturesSchema = itemTables + `
-- A row with no item is that of a deleted capture, which an import does not bring back.
CREATE TABLE captures (
	id TEXT PRIMARY KEY,
	gateway TEXT NOT NULL,
	workspace TEXT NOT NULL,
	repo TEXT NOT NULL,
	type TEXT NOT NULL DEFAULT '',
	text_key TEXT NOT NULL DEFAULT '',
	history BLOB
);
CREATE INDEX captures_by_text ON captures (text_key);
-- The gateway's notes that supersede a capture. The gateway cannot hold that edge.
CREATE TABLE replaced (old TEXT NOT NULL, new TEXT NOT NULL, PRIMARY KEY (old, new)) WITHOUT ROWID;
`

// Captures holds what hooks captured on this machine, in every repo. It is the only
// copy, so a write is flushed and a damaged file is left alone. The first write makes
// the file.
type Captures struct {
	Path string
	// Warn is told why the captures cannot be read. Reads then go on without them.
	Warn func(string)

	mu   sync.Mutex
	pool *sql.DB
}

// Scope selects the captures made in a workspace or in a repo. So they stay with a
// repo that joins a team, and are served throughout a pipeline.
type Scope struct {
	Gateway, Workspace, Repo string

	carried bool
}

// selects is an SQL condition on a capture c.
func (s Scope) selects() string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	selected := "c.workspace = " + quote(s.Workspace) + " OR c.repo = " + quote(s.Repo)
	if s.carried {
		selected += " OR c.type = " + quote(string(workspace.Preference)) + " AND c.gateway = " + quote(s.Gateway)
	}
	return selected
}

// restrict makes a query of the copy's tables read the captures in scope.
func (s Scope) restrict(query string) string {
	return `WITH items AS NOT MATERIALIZED (
			SELECT i.rowid AS rowid, i.*, c.text_key, c.history FROM main.items i JOIN captures c USING (id) WHERE ` + s.selects() + `),
		supersedes AS (SELECT old, new FROM main.supersedes UNION ALL SELECT old, new FROM replaced) ` + query
}

// open returns nil if there is no file and none is to be made.
func (c *Captures) open(ctx context.Context, create bool) (_ *sql.DB, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pool == nil {
		if _, missing := os.Stat(c.Path); create || !errors.Is(missing, fs.ErrNotExist) {
			c.pool, err = sqlite.Open(ctx, c.Path, []string{capturesSchema, indexSchema})
		}
	}
	return c.pool, err
}

// Close closes the database.
func (c *Captures) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pool == nil {
		return nil
	}
	return c.pool.Close()
}

func (c *Captures) explain(err error) error {
	if isDamaged(err) {
		return problem.Wrap(fmt.Errorf("%s, which holds the captured notes, is damaged (%w)", c.Path, err), "put back a backup of it, or move it away to start afresh")
	}
	if _, refused := errors.AsType[*api.Error](err); err == nil || refused {
		return err
	}
	return fmt.Errorf("the captured notes: %w", err)
}

func (c *Captures) each(ctx context.Context, scan scanner, query string, args ...any) error {
	pool, err := c.open(ctx, false)
	if pool != nil {
		err = eachRow(ctx, pool, scan, query, args...)
	}
	return err
}

func (c *Captures) query(ctx context.Context, scope Scope, scan scanner, query string, args ...any) error {
	return c.each(ctx, scan, scope.restrict(query), args...)
}

func (*Captures) present(s Items, capture *workspace.Item) {
	if s.Reader.Name != "" {
		capture.Author, capture.AuthorID = s.Reader.Name, s.Reader.ID
	}
	if s.RepoKey != "" && capture.Repo == s.Scope.Repo {
		capture.Repo = s.RepoKey
	}
}

func (c *Captures) searchable(ctx context.Context, scope Scope) (*indexPart, error) {
	if pool, err := c.open(ctx, false); pool == nil {
		return nil, err
	}
	return &indexPart{c.index(), c, `SELECT scope, repo FROM (SELECT scope, workspace_id ->> 0 AS gateway,
		workspace_id ->> 1 AS workspace, workspace_id ->> 2 AS repo, workspace_id ->> 3 AS type FROM search_scopes) c WHERE ` + scope.selects()}, nil
}

func (*Captures) isCurrent(context.Context, record) bool { return true }

func (c *Captures) warn(err error) { c.Warn(c.explain(err).Error()) }

// Has reports whether a capture of any repo has that whole id.
func (c *Captures) Has(ctx context.Context, id string) (found bool) {
	err := c.each(ctx, func(*sql.Rows) (bool, error) { found = true; return false, nil }, `SELECT 1 FROM items WHERE id = ?`, id)
	if err != nil && ctx.Err() == nil {
		c.warn(err)
	}
	return found
}

// History returns a capture's events, oldest first.
func (c *Captures) History(ctx context.Context, id string) (history []api.Event, err error) {
	err = c.each(ctx, func(rows *sql.Rows) (bool, error) { return false, scanJSON(rows, &history) }, `SELECT history FROM captures WHERE id = ?`, id)
	return history, c.explain(err)
}

// Archive returns the captures with their histories, oldest first. Unlike other reads
// it fails if they cannot be read, so that an export is never silently short.
func (c *Captures) Archive(ctx context.Context, s Items) (all []protocol.Archived, err error) {
	err = c.query(ctx, s.Scope, func(rows *sql.Rows) (bool, error) {
		var a protocol.Archived
		err := scanJSON(rows, &a.Item, &a.History)
		c.present(s, &a.Item)
		all = append(all, a)
		return true, err
	}, `SELECT body, history FROM items ORDER BY time, rowid`)
	return all, c.explain(err)
}

// Twin returns the capture that has the item's text, or nil.
func (c *Captures) Twin(ctx context.Context, s Items, it *workspace.Item) (twin *workspace.Item) {
	_ = s.From(c).items(ctx, func(capture *workspace.Item) bool {
		if capture.Gate != workspace.GateRejected {
			twin = capture
		}
		return twin == nil
	}, `SELECT body FROM items WHERE text_key = ?`, textKey(it))
	return twin
}

// textKey finds duplicates. A redacted text normally matches nothing, but a capture's
// matches the same text from the same session, which is a retry.
func textKey(it *workspace.Item) string {
	if key := it.TextKey(); key != it.ID || !it.IsCapture() || it.Session == "" {
		return key
	}
	return workspace.TextKey(it.Session + "\n" + it.Text)
}

// scanJSON decodes each column into a value, which a NULL leaves as it was.
func scanJSON(row sqlite.Row, values ...any) error {
	columns := make([]any, len(values))
	for i := range columns {
		columns[i] = new([]byte)
	}
	err := row.Scan(columns...)
	for i := 0; err == nil && i < len(values); i++ {
		if data := *columns[i].(*[]byte); data != nil {
			err = json.Unmarshal(data, values[i])
		}
	}
	return err
}
