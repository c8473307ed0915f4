package search

import (
	"context"
	"database/sql"
	"errors"
)

// errEnough ends [statements.each] early, without an error.
var errEnough = errors.New("enough rows")

// statements runs one call's queries in a transaction, preparing each once.
type statements struct {
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
}

// The transaction ends with its own context. A context that can be cancelled
// would cost a goroutine for each of these small queries.
func newStatements(ctx context.Context, tx *sql.Tx) *statements {
	return &statements{context.WithoutCancel(ctx), tx, map[string]*sql.Stmt{}}
}

func (s *statements) close() {
	for _, stmt := range s.prepared {
		_ = stmt.Close()
	}
}

func (s *statements) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := s.prepared[query]; ok {
		return stmt, nil
	}
	stmt, err := s.tx.PrepareContext(s.ctx, query)
	if err == nil {
		s.prepared[query] = stmt
	}
	return stmt, err
}

func (s *statements) exec(query string, args ...any) error {
	stmt, err := s.prepare(query)
	if err == nil {
		_, err = stmt.ExecContext(s.ctx, args...)
	}
	return err
}

// row scans the one row of a query into dest.
func (s *statements) row(query string, args []any, dest ...any) error {
	stmt, err := s.prepare(query)
	if err != nil {
		return err
	}
	return stmt.QueryRowContext(s.ctx, args...).Scan(dest...)
}

// each scans every row of a query into dest, and calls visit after each.
func (s *statements) each(query string, args []any, visit func() error, dest ...any) error {
	stmt, err := s.prepare(query)
	if err != nil {
		return err
	}
	rows, err := stmt.QueryContext(s.ctx, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := visit(); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}
