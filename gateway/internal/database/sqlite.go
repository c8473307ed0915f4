package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/memo/memo/internal/sqlite"
)

// sqliteReaders bounds memory, since each connection has a page cache.
const sqliteReaders = 16

// sqliteEngine pools connections itself, so that each keeps its statements
// compiled from one transaction to the next.
type sqliteEngine struct {
	db      *sql.DB
	path    string
	readers chan struct{} // a place for each one under way
	running sync.RWMutex  // held by every transaction, and taken by close

	mu   sync.Mutex
	idle []*sqliteConn
}

type sqliteConn struct {
	*sql.Conn
	statements map[string]*sql.Stmt
}

func checkSQLite(ctx context.Context, path string) error {
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("%w; give the path of a gateway's database", err)
	}
	if _, err := sqlite.Peek(ctx, path, "SELECT 1 FROM identity, pragma_user_version WHERE user_version > 0"); err != nil {
		return fmt.Errorf("%s cannot be read as a memo gateway's database or backup: %w; check that it is one, and whole", path, err)
	}
	return nil
}

// IsDamaged reports whether name is a SQLite file that is not sound. It reads all of it.
func IsDamaged(ctx context.Context, name string) bool {
	if _, err := os.Stat(name); err != nil {
		return false
	}
	faults, err := sqlite.Peek(ctx, name, "SELECT COUNT(*) FROM pragma_integrity_check WHERE integrity_check <> 'ok'")
	return faults > 0 || sqlite.IsDamaged(err)
}

func (e *sqliteEngine) name() string { return e.path }

func (e *sqliteEngine) close() error {
	e.running.Lock()
	defer e.running.Unlock()
	e.closeIdle()
	return e.db.Close()
}

func (e *sqliteEngine) closeIdle() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, conn := range e.idle {
		for _, stmt := range conn.statements {
			_ = stmt.Close()
		}
		_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // Close would leave it in sql's own pool
	}
	e.idle = nil
}

func (e *sqliteEngine) classify(err error) error {
	switch {
	case sqlite.IsBusy(err):
		return ErrUnavailable
	case sqlite.IsFull(err):
		return ErrFull
	case sqlite.IsReadOnly(err):
		e.closeIdle() // one that was opened on a read-only file stays read-only
		return ErrReadOnly
	}
	return nil
}

func (*sqliteEngine) version(tx *Tx) (version int) {
	tx.Get([]any{&version}, "PRAGMA user_version")
	return version
}

// Scrub empties SQLite's write-ahead log, which still holds deleted rows.
// PostgreSQL's go at its next vacuum.
func (db *DB) Scrub(ctx context.Context) error {
	e, ok := db.engine.(*sqliteEngine)
	if !ok {
		return nil
	}
	// It takes a writer's turn, or a group would be in its way.
	db.queues[0] <- struct{}{}
	defer func() { <-db.queues[0] }()
	if db.group != nil {
		db.commitGroup(db.group)
	}
	return sqlite.Scrub(ctx, e.db)
}

func (e *sqliteEngine) connect(ctx context.Context) (*sqliteConn, error) {
	e.mu.Lock()
	if last := len(e.idle) - 1; last >= 0 {
		defer e.mu.Unlock()
		conn := e.idle[last]
		e.idle = e.idle[:last]
		return conn, nil
	}
	e.mu.Unlock()
	conn, err := e.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	// A group's savepoints would otherwise copy pages to a file in the temporary folder.
	if _, err := conn.ExecContext(context.WithoutCancel(ctx), "PRAGMA temp_store = MEMORY"); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return &sqliteConn{conn, map[string]*sql.Stmt{}}, nil
}

type sqliteSession struct {
	ctx          context.Context
	engine       *sqliteEngine
	conn         *sqliteConn
	reads, begun bool
}

func (e *sqliteEngine) begin(ctx context.Context, locks []Lock) (_ session, err error) {
	s, statement := &sqliteSession{ctx: ctx, engine: e, reads: len(locks) == 0}, "BEGIN IMMEDIATE"
	if s.reads {
		select {
		case e.readers <- struct{}{}:
			statement = "BEGIN"
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	e.running.RLock()
	if s.conn, err = e.connect(ctx); err == nil {
		err = s.exec(statement, nil)
	}
	if s.begun = err == nil; !s.begun {
		s.end()
		return nil, err
	}
	return s, nil
}

func (s *sqliteSession) commit() error {
	err := s.exec("COMMIT", nil)
	s.begun = err != nil
	return err
}

func (s *sqliteSession) end() {
	e := s.engine
	if s.begun {
		// It fails only where SQLite has rolled back already, as on a full disk.
		_, _ = s.conn.ExecContext(context.WithoutCancel(s.ctx), "ROLLBACK")
	}
	if s.conn != nil {
		e.mu.Lock()
		e.idle = append(e.idle, s.conn)
		e.mu.Unlock()
	}
	e.running.RUnlock()
	if s.reads {
		<-e.readers
	}
}

// prepare is where a transaction notices that its context has ended. Watching
// it during a statement would cost the driver a goroutine for each.
func (s *sqliteSession) prepare(query string) (*sql.Stmt, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	if stmt, ok := s.conn.statements[query]; ok {
		return stmt, nil
	}
	stmt, err := s.conn.PrepareContext(s.ctx, forSQLite(query))
	if err == nil {
		s.conn.statements[query] = stmt
	}
	return stmt, err
}

func (s *sqliteSession) exec(query string, args []any) error {
	stmt, err := s.prepare(query)
	if err == nil {
		_, err = stmt.Exec(listsAsJSON(args)...)
	}
	return err
}

func (s *sqliteSession) query(query string, argLists [][]any, visit func(int, Row) error) error {
	stmt, err := s.prepare(query)
	for i := 0; err == nil && i < len(argLists); i++ {
		err = sqlite.VisitRows(stmt, listsAsJSON(argLists[i]), func(row Row) error { return visit(i, row) })
	}
	return err
}

// forSQLite rewrites each "= ANY($n)" to read the list as JSON.
func forSQLite(query string) string {
	before, rest, found := strings.Cut(query, "= ANY(")
	if !found {
		return query
	}
	parameter, after, _ := strings.Cut(rest, ")")
	return before + "IN (SELECT value FROM json_each(" + parameter + "))" + forSQLite(after)
}

func listsAsJSON(args []any) []any {
	for i, arg := range args {
		if list, ok := arg.([]string); ok {
			text, _ := json.Marshal(append([]string{}, list...)) // strings always encode
			args = slices.Clone(args)
			args[i] = string(text)
		}
	}
	return args
}
