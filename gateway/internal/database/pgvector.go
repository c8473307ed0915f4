package database

import (
	"context"
	"fmt"
)

// UsePgvector lets [Tx.Cosine] work on a column of vectors that have a signed
// byte for each dimension, if the database has pgvector 0.7 or later. It adds a
// generated column, so writers and backups need not know of it.
func (db *DB) UsePgvector(ctx context.Context, table, column string) error {
	e, ok := db.engine.(*postgresEngine)
	if !ok {
		return nil
	}
	var schema string
	err := db.Write(ctx, []Lock{{Name: "schema"}}, func(tx *Tx) error {
		installed := tx.Get([]any{&schema}, `SELECT typnamespace::regnamespace::text FROM pg_type WHERE typname = 'halfvec'`)
		if !installed || tx.Get([]any{new(int)}, `SELECT 1 FROM pg_attribute WHERE attrelid = to_regclass($1) AND attname = $2`, table, column+"_half") {
			return nil
		}
		tx.script(fmt.Sprintf(`
			CREATE OR REPLACE FUNCTION memo_halfvec(bytes BYTEA) RETURNS %[1]s.halfvec LANGUAGE sql IMMUTABLE AS
				'SELECT array_agg((get_byte(bytes, i) # 128) - 128 ORDER BY i)::%[1]s.halfvec FROM generate_series(0, length(bytes) - 1) i';
			ALTER TABLE %[2]s SET (toast_tuple_target = 8160);
			ALTER TABLE %[2]s ADD %[3]s_half %[1]s.halfvec GENERATED ALWAYS AS (memo_halfvec(%[3]s)) STORED`, schema, table, column))
		return nil
	})
	if err != nil {
		return fmt.Errorf("set up pgvector: %w", err)
	}
	e.pgvector = schema
	return nil
}

// Cosine returns an expression for the cosine between a column that was given
// to [DB.UsePgvector] and a parameter of the same form. It is NaN for a zero
// vector. Without pgvector there is none.
func (t *Tx) Cosine(column, parameter string) (expression string, ok bool) {
	s, ok := t.session.(*postgresSession)
	if !ok || s.engine.pgvector == "" {
		return "", false
	}
	return fmt.Sprintf("1 - %s.cosine_distance(%s_half, (SELECT memo_halfvec(%s)))", s.engine.pgvector, column, parameter), true
}
