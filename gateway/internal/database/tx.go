package database

import (
	"cmp"
	"errors"
)

// Row is the row that a query has come to.
type Row = interface {
	Scan(dest ...any) error
}

// A session is an engine's side of a transaction.
type session interface {
	exec(query string, args []any) error
	query(query string, argLists [][]any, visit func(int, Row) error) error
	commit() error
	// end rolls back what was not committed, and frees the connection.
	end()
}

// Tx is a transaction, for one goroutine. A visit may not use it.
//
// Like a bufio.Writer, it keeps its first failure. From then on statements do nothing
// and queries find no rows, and [DB.Read] or [DB.Write] rolls back and returns that
// failure, whatever the caller made of the missing rows. So only code with an effect
// outside the database needs to ask [Tx.Err].
type Tx struct {
	session session
	err     error
}

// within runs do in a session. The transaction's failure outranks do's own error,
// unless that wraps it.
func within(s session, do func(*Tx) error) error {
	t := &Tx{session: s}
	err := do(t)
	if t.err != nil && !errors.Is(err, t.err) {
		return t.err
	}
	return err
}

// Err returns the transaction's first failure.
func (t *Tx) Err() error { return t.err }

// Fail makes the transaction fail, unless err is nil.
func (t *Tx) Fail(err error) { t.err = cmp.Or(t.err, err) }

// Exec runs a statement. It may travel with the next query or the commit, so the
// arguments must not be changed afterwards.
func (t *Tx) Exec(query string, args ...any) {
	if t.err == nil {
		t.err = t.session.exec(query, args)
	}
}

// ExecAll runs several statements that take the same arguments.
func (t *Tx) ExecAll(queries []string, args ...any) {
	for _, query := range queries {
		t.Exec(query, args...)
	}
}

// Query visits each row of a query.
func (t *Tx) Query(query string, args []any, visit func(Row) error) {
	t.QueryEach(query, [][]any{args}, func(_ int, row Row) error { return visit(row) })
}

// QueryEach runs a query with each list of arguments, in one round trip. Visit
// gets the list's index.
func (t *Tx) QueryEach(query string, argLists [][]any, visit func(int, Row) error) {
	if t.err == nil && len(argLists) > 0 {
		t.err = t.session.query(query, argLists, visit)
	}
}

// Get scans the query's first row, if there is one.
func (t *Tx) Get(into []any, query string, args ...any) (found bool) {
	t.Query(query, args, func(row Row) error {
		if found {
			return nil
		}
		found = true
		return row.Scan(into...)
	})
	return found && t.err == nil
}
