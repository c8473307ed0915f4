package local

import (
	"context"
	"strconv"
)

// AddCount adds to a named total.
func (db *DB) AddCount(ctx context.Context, name string, n int) error {
	_, err := db.sql.ExecContext(ctx, `INSERT INTO marks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = value + ?2`, "count "+name, n)
	return err
}

// Count returns a named total.
func (db *DB) Count(ctx context.Context, name string) (int, error) {
	value, err := db.Mark(ctx, "count "+name)
	n, _ := strconv.Atoi(value)
	return n, err
}
