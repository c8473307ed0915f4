package database

import (
	"context"
	"errors"
	"fmt"

	"github.com/memo/memo/internal/problem"
)

func (*postgresEngine) version(tx *Tx) (version int) {
	if tx.Get([]any{new(int)}, `SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'memo_schema'`) {
		tx.Get([]any{&version}, `SELECT version FROM memo_schema`)
	}
	return version
}

// prepareSchema takes no lock on a database that is current.
func (e *postgresEngine) prepareSchema(ctx context.Context, migrations []string) error {
	var version int
	err := run(ctx, e, nil, func(tx *Tx) error {
		var encoding string
		tx.Get([]any{&e.schema, &encoding}, `SELECT COALESCE(current_schema(), ''), current_setting('server_encoding')`)
		switch {
		case e.schema == "":
			return errors.New("no schema on its search_path exists and is open to this user; create one, or grant it")
		case encoding != "UTF8":
			return fmt.Errorf("its encoding is %s; create one with ENCODING 'UTF8'", encoding)
		}
		version = e.version(tx)
		return nil
	})
	if err != nil || version == len(migrations) {
		return err
	}
	return run(ctx, e, []Lock{{Name: "schema"}}, func(tx *Tx) error { return e.migrate(tx, migrations) })
}

// migrate reads the version again, since another gateway may have been first.
func (e *postgresEngine) migrate(tx *Tx, migrations []string) error {
	version := e.version(tx)
	switch {
	case tx.err != nil:
		return tx.err
	case version > len(migrations):
		return problem.Wrap(ErrNewerSchema, "upgrade memo to open it")
	case version == 0:
		tx.script(`CREATE TABLE memo_schema (version INTEGER NOT NULL); INSERT INTO memo_schema VALUES (0)`)
	}
	for _, migration := range migrations[version:] {
		tx.script(postgresSchema(migration))
	}
	if tx.err != nil {
		return fmt.Errorf("migrate: %w; give memo an empty database that its user owns", tx.err)
	}
	tx.Exec(`UPDATE memo_schema SET version = $1`, len(migrations))
	return nil
}

// script runs several statements on PostgreSQL.
func (t *Tx) script(statements string) {
	s := t.session.(*postgresSession)
	if t.err == nil {
		t.err = s.flush()
	}
	if t.err == nil {
		_, t.err = s.conn.Exec(s.ctx, statements)
	}
}
