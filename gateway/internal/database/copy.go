package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

type table struct {
	name    string
	columns []string
	types   []string
	counted string // the column that numbers new rows, if any
}

// tables lists a SQLite database's, each after those that it refers to.
func tables(tx *Tx) (all []*table) {
	tx.Query(`SELECT m.name, c.name, c.type, c.type = 'INTEGER' AND c.pk = 1 AND m.sql LIKE '%INTEGER PRIMARY KEY%'
		FROM sqlite_schema m, pragma_table_info(m.name) c WHERE m.type = 'table' AND m.name NOT LIKE 'sqlite%' ORDER BY m.rowid, c.cid`, nil,
		func(row Row) error {
			var name, column, kind string
			var counts bool
			if err := row.Scan(&name, &column, &kind, &counts); err != nil {
				return err
			}
			if len(all) == 0 || all[len(all)-1].name != name {
				all = append(all, &table{name: name})
			}
			t := all[len(all)-1]
			t.columns, t.types = append(t.columns, column), append(t.types, kind)
			if counts {
				t.counted = column
			}
			return nil
		})
	return all
}

// Replace makes the transaction's database hold the rows of one consistent view
// of another, and no others. One of the two is SQLite. If any tables are named,
// it touches only those. A row that cannot be copied ends the copy with an error, but
// does not fail the transaction.
func (t *Tx) Replace(ctx context.Context, from *DB, only ...string) error {
	return from.Read(ctx, func(source *Tx) error {
		described := source
		_, toPostgres := t.session.(*postgresSession)
		if !toPostgres {
			described = t
		} else if _, ok := source.session.(*sqliteSession); !ok {
			return errors.New("one of the databases must be SQLite")
		}
		all := tables(described)
		if len(only) > 0 {
			all = slices.DeleteFunc(all, func(t *table) bool { return !slices.Contains(only, t.name) })
		}
		t.empty(all, toPostgres)
		for _, table := range all {
			t.fill(table, source, toPostgres)
		}
		return t.err
	})
}

// Keep copies columns of a table to a temporary one, old_TABLE, which outlasts
// Replace. Nobody else can then change the table. The caller drops the copy.
func (t *Tx) Keep(table, columns string) {
	statement := fmt.Sprintf("CREATE TEMP TABLE old_%s AS SELECT %s FROM %[1]s", table, columns)
	if _, postgres := t.session.(*postgresSession); postgres {
		t.script(fmt.Sprintf("LOCK TABLE %s; %s; ANALYZE old_%[1]s", table, statement))
	} else {
		t.Exec(statement)
	}
}

func (t *Tx) empty(all []*table, postgres bool) {
	for _, table := range slices.Backward(all) {
		if postgres {
			t.Exec("TRUNCATE " + table.name + " CASCADE")
		} else {
			t.Exec("DELETE FROM " + table.name)
		}
	}
}

func (t *Tx) fill(table *table, source *Tx, postgres bool) {
	parameters := make([]string, len(table.columns))
	for i := range parameters {
		parameters[i] = fmt.Sprint("$", i+1)
	}
	columns := strings.Join(table.columns, ", ")
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table.name, columns, strings.Join(parameters, ", "))
	source.Query(fmt.Sprintf("SELECT %s FROM %s", columns, table.name), nil, func(row Row) error {
		values, err := table.scan(row)
		if err := cmp.Or(t.err, err); err != nil {
			return err
		}
		return t.session.exec(insert, values)
	})
	if source.err != nil || !postgres {
		return
	}
	t.Exec("ANALYZE " + table.name)
	if table.counted != "" {
		t.Exec(fmt.Sprintf("SELECT setval(pg_get_serial_sequence('%s', '%s'), MAX(%[2]s)) FROM %[1]s", table.name, table.counted))
	}
}

func (t *table) scan(row Row) ([]any, error) {
	values, into := make([]any, len(t.columns)), make([]any, len(t.columns))
	for i := range values {
		into[i] = &values[i]
	}
	if err := row.Scan(into...); err != nil {
		return nil, err
	}
	for i, value := range values {
		switch value := value.(type) {
		case int64:
			if t.types[i] == "BOOLEAN" {
				values[i] = value != 0
			}
		case []byte:
			if value == nil { // SQLite's driver reads an empty blob so, and would write it as NULL
				values[i] = []byte{}
			}
		}
	}
	return values, nil
}
