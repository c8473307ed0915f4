package sqlite

import (
	"context"
	"database/sql"
	"errors"
)

// Prepared is a transaction that compiles each statement once. It is for one goroutine.
type Prepared struct {
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt // closed with tx
}

// Prepare wraps a transaction.
func Prepare(ctx context.Context, tx *sql.Tx) *Prepared {
	return &Prepared{ctx, tx, map[string]*sql.Stmt{}}
}

func (p *Prepared) statement(query string) (stmt *sql.Stmt, err error) {
	if stmt = p.statements[query]; stmt == nil {
		stmt, err = p.tx.PrepareContext(p.ctx, query)
		p.statements[query] = stmt
		return stmt, err
	}
	return stmt, p.ctx.Err()
}

// ExecContext is that of [sql.Tx].
func (p *Prepared) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	stmt, err := p.statement(query)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, args...)
}

// QueryContext is that of [sql.Tx].
func (p *Prepared) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return p.tx.QueryContext(ctx, query, args...)
}

// QueryRowContext is that of [sql.Tx].
func (p *Prepared) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	stmt, err := p.statement(query)
	if err != nil {
		return p.tx.QueryRowContext(ctx, query, args...) // for a Row that holds the error
	}
	return stmt.QueryRowContext(ctx, args...)
}

// Exec runs a statement to its end, which spares the driver a goroutine to watch the context.
func (p *Prepared) Exec(query string, args ...any) error {
	_, err := p.ExecContext(context.Background(), query, args...)
	return err
}

// Get scans a query's first row, and reports whether it has one.
func (p *Prepared) Get(dest any, query string, args ...any) (found bool, err error) {
	err = p.QueryRowContext(context.Background(), query, args...).Scan(dest)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// Row is the row that a query has come to.
type Row = interface{ Scan(dest ...any) error }

// QueryEach runs a query with each list of arguments. Visit gets the list's index.
func (p *Prepared) QueryEach(query string, argLists [][]any, visit func(int, Row) error) error {
	for i, args := range argLists {
		stmt, err := p.statement(query)
		if err != nil {
			return err
		}
		if err := VisitRows(stmt, args, func(row Row) error { return visit(i, row) }); err != nil {
			return err
		}
	}
	return nil
}

// Query visits each row of a query.
func (p *Prepared) Query(query string, args []any, visit func(Row) error) error {
	return p.QueryEach(query, [][]any{args}, func(_ int, row Row) error { return visit(row) })
}

// VisitRows visits each row of a prepared query.
func VisitRows(stmt *sql.Stmt, args []any, visit func(Row) error) error {
	rows, err := stmt.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
