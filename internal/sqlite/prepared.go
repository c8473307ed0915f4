package sqlite

import (
	"cmp"
	"context"
	"database/sql"
)

// Prepared is a transaction that compiles each statement once. It is for one goroutine.
//
// It keeps its first failure, and runs nothing after that, because SQLite may have
// rolled back and would then commit each later statement by itself.
type Prepared struct {
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt // closed with tx
	err        error
}

// Prepare wraps a transaction.
func Prepare(ctx context.Context, tx *sql.Tx) *Prepared {
	return &Prepared{ctx: ctx, tx: tx, statements: map[string]*sql.Stmt{}}
}

// Err returns the transaction's first failure.
func (p *Prepared) Err() error { return p.err }

// Fail makes the transaction fail, unless err is nil.
func (p *Prepared) Fail(err error) { p.err = cmp.Or(p.err, err) }

// statement returns nil once the transaction has failed.
func (p *Prepared) statement(query string) *sql.Stmt {
	p.Fail(p.ctx.Err())
	if p.err == nil && p.statements[query] == nil {
		p.statements[query], p.err = p.tx.PrepareContext(p.ctx, query)
	}
	if p.err != nil {
		return nil
	}
	return p.statements[query]
}

// Run runs a statement to its end, which spares the driver a goroutine to watch the
// context. It returns how many rows that changed.
func (p *Prepared) Run(query string, args ...any) (changed int64) {
	if stmt := p.statement(query); stmt != nil {
		var result sql.Result
		if result, p.err = stmt.Exec(args...); p.err == nil {
			changed, p.err = result.RowsAffected()
		}
	}
	return changed
}

// Exec is Run for a caller that stops at a failure.
func (p *Prepared) Exec(query string, args ...any) error {
	p.Run(query, args...)
	return p.err
}

// Row is the row that a query has come to.
type Row = interface{ Scan(dest ...any) error }

// Query visits each row of a query.
func (p *Prepared) Query(query string, args []any, visit func(Row) error) {
	if stmt := p.statement(query); stmt != nil {
		p.err = VisitRows(stmt, args, visit)
	}
}

// Get scans the one row of a query, and reports whether it has one.
func (p *Prepared) Get(dest any, query string, args ...any) (found bool) {
	p.Query(query, args, func(row Row) error {
		found = true
		return row.Scan(dest)
	})
	return found
}

// QueryEach runs a query with each list of arguments. Visit gets the list's index, and
// its error ends the query but not the transaction.
func (p *Prepared) QueryEach(query string, argLists [][]any, visit func(int, Row) error) error {
	var stop error
	for i := 0; stop == nil && i < len(argLists); i++ {
		p.Query(query, argLists[i], func(row Row) error {
			if stop == nil {
				stop = visit(i, row)
			}
			return nil
		})
	}
	return cmp.Or(p.err, stop)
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
