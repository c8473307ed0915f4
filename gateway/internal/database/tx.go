package database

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

// Tx is a transaction, for one goroutine. A visit may not use it, and any error
// from the database must end it.
type Tx struct{ session session }

// Exec runs a statement. It may travel with the next query or the commit, which
// then returns its error, so the arguments must not be changed afterwards.
func (t *Tx) Exec(query string, args ...any) error { return t.session.exec(query, args) }

// ExecAll runs several statements that take the same arguments.
func (t *Tx) ExecAll(queries []string, args ...any) error {
	for _, query := range queries {
		if err := t.Exec(query, args...); err != nil {
			return err
		}
	}
	return nil
}

// Query visits each row of a query.
func (t *Tx) Query(query string, args []any, visit func(Row) error) error {
	return t.session.query(query, [][]any{args}, func(_ int, row Row) error { return visit(row) })
}

// QueryEach runs a query with each list of arguments, in one round trip. Visit
// gets the list's index.
func (t *Tx) QueryEach(query string, argLists [][]any, visit func(int, Row) error) error {
	if len(argLists) == 0 {
		return nil
	}
	return t.session.query(query, argLists, visit)
}

// Get scans the query's first row, if there is one.
func (t *Tx) Get(into []any, query string, args ...any) (found bool, err error) {
	err = t.Query(query, args, func(row Row) error {
		if found {
			return nil
		}
		found = true
		return row.Scan(into...)
	})
	return found && err == nil, err
}
