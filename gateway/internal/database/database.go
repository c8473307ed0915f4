// Package database runs the same SQL on SQLite and on PostgreSQL.
//
// Schemas are written as SQLite takes them, with the types TEXT, BLOB, BOOLEAN,
// INTEGER and BIGINT in capitals. Queries keep to what both databases take,
// with parameters $1, $2 and so on, and "= ANY($n)" for a []string.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"strings"
	"sync/atomic"

	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/sqlite"
)

// These mark failures that may pass.
const (
	ErrUnavailable = problem.Sentinel("the database is away or busy")
	ErrFull        = problem.Sentinel("the database cannot take writes, because its disk is full or failing")
	ErrReadOnly    = problem.Sentinel("the database cannot take writes, because it is read-only")
)

// ErrNewerSchema means that a later release has migrated the database.
const ErrNewerSchema = sqlite.ErrNewerSchema

// An engine is one kind of database.
type engine interface {
	// begin starts a transaction, which only reads if there are no locks.
	begin(ctx context.Context, locks []Lock) (session, error)
	// classify returns the mark of a failure that may pass, or else nil.
	classify(error) error
	version(*Tx) int
	name() string
	close() error
}

// DB is an open database. It is safe for concurrent use.
type DB struct {
	engine     engine
	migrations int
	// queues line up this process's writers. They would otherwise poll for
	// SQLite's lock, or wait for PostgreSQL's on connections that readers need.
	queues []chan struct{}
	group  *group // SQLite's open one; only for the writer whose turn it is
	probe  probe

	transactions, queued atomic.Int64
}

// IsPostgres reports whether a database's name is a PostgreSQL URL.
func IsPostgres(name string) bool {
	scheme, _, isURL := strings.Cut(strings.ToLower(strings.TrimSpace(name)), "://")
	return isURL && (scheme == "postgres" || scheme == "postgresql")
}

const giveOne = "give the path of a SQLite file, or a postgres:// URL"

var errUnknownKind = errors.New("memo does not know that kind of database; " + giveOne)

// isUnknownKind keeps a connection string, with its password, from becoming a
// file's name.
func isUnknownKind(name string) bool {
	return !IsPostgres(name) && (strings.Contains(name, "://") || strings.Contains(name, "dbname=") || strings.Contains(name, "password="))
}

// Open opens a SQLite file or a PostgreSQL URL, and applies the migrations that
// it lacks. No error repeats a password.
func Open(ctx context.Context, name string, migrations []string) (*DB, error) {
	return open(ctx, name, migrations, sqlite.Open)
}

// OpenSource is Open for a database to copy from. It leaves a SQLite file as it is.
func OpenSource(ctx context.Context, name string, migrations []string) (*DB, error) {
	if err := CheckExists(ctx, name); err != nil {
		return nil, err
	}
	return open(ctx, name, migrations, sqlite.OpenUnchanged)
}

func open(ctx context.Context, name string, migrations []string, openFile func(context.Context, string, []string) (*sql.DB, error)) (db *DB, err error) {
	db = &DB{migrations: len(migrations)}
	switch {
	case IsPostgres(name):
		db.queues = make([]chan struct{}, 256)
		db.engine, err = openPostgres(ctx, name, migrations)
	case strings.TrimSpace(name) == "":
		err = errors.New("no database is named; " + giveOne)
	case isUnknownKind(name):
		err = errUnknownKind
	default:
		e := &sqliteEngine{path: name, readers: make(chan struct{}, sqliteReaders)}
		db.queues, db.engine = make([]chan struct{}, 1), e
		e.db, err = openFile(ctx, name, migrations)
	}
	if err != nil {
		return nil, err
	}
	for i := range db.queues {
		db.queues[i] = make(chan struct{}, 1)
	}
	return db, nil
}

// CheckExists fails unless memo has made a database of that name. Unlike [Open],
// it makes and changes nothing.
func CheckExists(ctx context.Context, name string) error {
	if isUnknownKind(name) {
		return errUnknownKind
	} else if !IsPostgres(name) {
		return checkSQLite(ctx, name)
	}
	// With no migrations, any schema is a newer one.
	db, err := Open(ctx, name, nil)
	if err == nil {
		defer func() { _ = db.Close() }()
		return fmt.Errorf("%s has no memo gateway's data; check the URL", db.Name())
	} else if errors.Is(err, ErrNewerSchema) {
		return nil
	}
	return err
}

// Name is the database's path, or its URL without a user or a password.
func (db *DB) Name() string { return db.engine.name() }

// Close closes the database, once the transactions under way have ended.
func (db *DB) Close() error { return db.engine.close() }

// A Lock keeps writers apart on PostgreSQL, across processes, until their
// transactions end. SQLite has one writer at a time whatever the locks.
type Lock struct {
	Name   string
	Shared bool // only with other shared holders
}

func hash(name string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name))
	return h.Sum64()
}

// Read runs do on one consistent view, without waiting for writers.
func (db *DB) Read(ctx context.Context, do func(*Tx) error) error {
	return db.mark(ctx, db.transact(ctx, nil, do))
}

// Write takes the locks in order, runs do, and commits unless it fails. There
// is at least one lock, and the last is not shared. The write is on disk before
// this returns, and before any reader sees it.
func (db *DB) Write(ctx context.Context, locks []Lock, do func(*Tx) error) error {
	err := db.mark(ctx, db.writeInTurn(ctx, locks, do))
	if errors.Is(err, ErrFull) || errors.Is(err, ErrReadOnly) {
		db.probe.doubted.Store(true)
	}
	return err
}

func (db *DB) writeInTurn(ctx context.Context, locks []Lock, do func(*Tx) error) error {
	if err := db.Refusal(); err != nil {
		return err
	}
	queue := db.queues[hash(locks[len(locks)-1].Name)%uint64(len(db.queues))]
	db.queued.Add(1)
	select {
	case queue <- struct{}{}:
		db.queued.Add(-1)
	case <-ctx.Done():
		db.queued.Add(-1)
		return ctx.Err()
	}
	if _, grouped := db.engine.(*sqliteEngine); grouped {
		return db.writeInGroup(ctx, queue, locks, do)
	}
	// PostgreSQL itself flushes the commits of different queues together.
	defer func() { <-queue }()
	return db.transact(ctx, locks, do)
}

// Refusal is [ErrReadOnly] if db is only a copy of a file that cannot be written.
func (db *DB) Refusal() error {
	if e, ok := db.engine.(*sqliteEngine); ok && sqlite.Refusal(e.db) != nil {
		return fmt.Errorf("%w: %w", ErrReadOnly, sqlite.Refusal(e.db))
	}
	return nil
}

func (db *DB) mark(ctx context.Context, err error) error {
	if err != nil && ctx.Err() == nil {
		if mark := db.engine.classify(err); mark != nil && !errors.Is(err, mark) {
			return fmt.Errorf("%w: %w", mark, err)
		}
	}
	return err
}

func (db *DB) transact(ctx context.Context, locks []Lock, do func(*Tx) error) error {
	db.transactions.Add(1)
	defer db.transactions.Add(-1)
	return run(ctx, db.engine, locks, do)
}

func run(ctx context.Context, e engine, locks []Lock, do func(*Tx) error) error {
	s, err := e.begin(ctx, locks)
	if err != nil {
		return err
	}
	defer s.end()
	if err := within(s, do); err != nil {
		return err
	}
	return s.commit()
}

// Load counts this process's transactions, and the writes in line for one.
type Load struct{ Transactions, Queued int64 }

// Load returns the counts of the moment.
func (db *DB) Load() Load { return Load{db.transactions.Load(), db.queued.Load()} }

// Check fails unless the database answers, and still has this build's schema.
func (db *DB) Check(ctx context.Context) error {
	return db.Read(ctx, func(tx *Tx) error {
		if db.engine.version(tx) > db.migrations {
			return problem.Wrap(ErrNewerSchema, "upgrade memo to open it")
		}
		return nil
	})
}
