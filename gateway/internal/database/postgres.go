package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	defaultConnections = 16
	connectTimeout     = 5 * time.Second

	// Every query is written for an index, and a plan that was cached while a
	// table was small would go on scanning it. A gateway that hangs or vanishes
	// must not keep its locks. A commit waits for the disk whatever the server's
	// default, and for standbys if that says so.
	sessionSettings = `SET enable_seqscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan;
		SET idle_in_transaction_session_timeout = '1min';
		SELECT set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), false)`
)

type postgresEngine struct {
	pool       *pgxpool.Pool
	schema     string // locks are by database, which other schemas may share
	pgvector   string // the schema that has it, quoted; empty if it is not in use
	statements sync.Map
}

func openPostgres(ctx context.Context, url string, migrations []string) (*postgresEngine, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(url), "://")
	config, err := pgxpool.ParseConfig(strings.ToLower(scheme) + "://" + rest)
	if err != nil { // its words may hold the password
		return nil, errors.New("the PostgreSQL URL is not valid, or names a certificate that cannot be read; " +
			"write it as postgres://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=MODE, with any @, / or % in the password percent-encoded")
	}
	if !strings.Contains(rest, "pool_max_conns=") {
		config.MaxConns = defaultConnections
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "memo")
	config.AfterConnect = func(ctx context.Context, c *pgx.Conn) error {
		_, err := c.Exec(ctx, sessionSettings)
		return err
	}
	e := &postgresEngine{}
	if e.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if err := e.prepareSchema(ctx, migrations); err != nil {
		e.pool.Close()
		if _, unreached := errors.AsType[*pgconn.ConnectError](err); unreached {
			return nil, fmt.Errorf("%w; check the URL, and that PostgreSQL is running and has that database", err)
		}
		return nil, fmt.Errorf("open database %s: %w", conn.Database, err)
	}
	return e, nil
}

func (e *postgresEngine) name() string {
	conn := e.pool.Config().ConnConfig
	return "postgres://" + net.JoinHostPort(conn.Host, fmt.Sprint(conn.Port)) + "/" + conn.Database
}

func (e *postgresEngine) close() error {
	e.pool.Close()
	return nil
}

func (e *postgresEngine) classify(err error) error {
	if _, unreached := errors.AsType[*pgconn.ConnectError](err); unreached {
		return ErrUnavailable
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch failure.Code {
		case "53100", "58030": // no space, or another failure of the disk
			return ErrFull
		case "25006": // a standby, or a setting that new connections may not have
			e.pool.Reset()
			return ErrReadOnly
		}
		switch failure.Code[:min(2, len(failure.Code))] {
		case "40", "53": // a deadlock, a lack of memory, or the like
			return ErrUnavailable
		case "08", "25", "57": // a lost connection, a transaction that was idle too long, a shutdown
			e.pool.Reset()
			return ErrUnavailable
		}
		return nil
	}
	if _, broken := errors.AsType[net.Error](err); broken || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || pgconn.SafeToRetry(err) {
		e.pool.Reset() // the other connections will have gone the same way
		return ErrUnavailable
	}
	return nil
}

// A postgresSession holds statements back until it needs an answer, and then
// sends them together. Most of a write's time would otherwise be round trips.
type postgresSession struct {
	ctx     context.Context
	engine  *postgresEngine
	conn    *pgxpool.Conn
	pending pgx.Batch
}

const maxPending = 256

func (e *postgresEngine) begin(ctx context.Context, locks []Lock) (session, error) {
	conn, err := e.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	s := &postgresSession{ctx: ctx, engine: e, conn: conn}
	if len(locks) == 0 {
		s.pending.Queue("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
		return s, nil
	}
	// Each statement must see what the locks' last holders wrote.
	s.pending.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	for _, lock := range locks {
		take := "SELECT pg_advisory_xact_lock($1)"
		if lock.Shared {
			take = "SELECT pg_advisory_xact_lock_shared($1)"
		}
		s.pending.Queue(take, int64(hash(e.schema+" "+lock.Name)))
	}
	return s, nil
}

func (s *postgresSession) queue(query string, args []any) *pgx.QueuedQuery {
	statement := s.engine.statement(query)
	return s.pending.Queue(statement.sql, statement.arguments(args)...)
}

func (s *postgresSession) flush() error {
	batch := s.pending
	s.pending = pgx.Batch{}
	return s.conn.SendBatch(s.ctx, &batch).Close()
}

func (s *postgresSession) exec(query string, args []any) error {
	if s.queue(query, args); s.pending.Len() < maxPending {
		return nil
	}
	return s.flush()
}

func (s *postgresSession) query(query string, argLists [][]any, visit func(int, Row) error) error {
	for i, args := range argLists {
		s.queue(query, args).Query(func(rows pgx.Rows) error {
			for rows.Next() {
				if err := visit(i, rows); err != nil {
					return err
				}
			}
			return rows.Err()
		})
	}
	return s.flush()
}

func (s *postgresSession) commit() error {
	s.pending.Queue("COMMIT").Exec(func(tag pgconn.CommandTag) error {
		if tag.String() == "ROLLBACK" {
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
	return s.flush()
}

// end leaves a connection that cannot roll back to the pool, which closes it.
func (s *postgresSession) end() {
	const idle = 'I'
	if conn := s.conn.Conn(); !conn.IsClosed() && conn.PgConn().TxStatus() != idle {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), connectTimeout)
		defer cancel()
		_, _ = conn.Exec(ctx, "ROLLBACK")
	}
	s.conn.Release()
}
