package store

import (
	"context"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
)

// CountRequests adds to the count of a key or an address for a minute, and returns
// what all gateways have counted.
func (s *Store) CountRequests(ctx context.Context, sender string, minute int64, requests int) (int, error) {
	return writeUnder(ctx, s, []database.Lock{{Name: "rates"}}, func(t *tx) (total int, err error) {
		// A gateway whose clock is behind may still be in the last minute.
		t.Exec(`DELETE FROM rates WHERE minute < $1`, minute-1)
		t.Get(scan.Into{&total}, `INSERT INTO rates (minute, key_id, requests) VALUES ($1, $2, $3)
			ON CONFLICT (minute, key_id) DO UPDATE SET requests = rates.requests + $3 RETURNING requests`, minute, sender, requests)
		return total, nil
	})
}

// CheckWrites fails while the database takes no writes. It leaves no row behind.
func (s *Store) CheckWrites(ctx context.Context) error {
	return s.db.CheckWrites(ctx, func(t *database.Tx, filler string) error {
		t.ExecAll([]string{`INSERT INTO leases (job, holder, expires) VALUES ('probe', $1, 0)`, `DELETE FROM leases WHERE job = 'probe'`}, filler)
		return nil
	})
}

// Refusal says why the store will never take a write, if it is only a copy of a
// file in a read-only folder.
func (s *Store) Refusal() error { return s.db.Refusal() }

// Lease gives a job to one gateway for a time, unless another has it. A time of
// zero gives it up.
func (s *Store) Lease(ctx context.Context, job, holder string, life time.Duration) (held bool, err error) {
	return writeUnder(ctx, s, []database.Lock{{Name: "leases"}}, func(t *tx) (bool, error) {
		return t.Get(scan.Into{new(int)}, `INSERT INTO leases (job, holder, expires) VALUES ($1, $2, $3)
			ON CONFLICT (job) DO UPDATE SET holder = $2, expires = $3 WHERE leases.holder = $2 OR leases.expires <= $4 RETURNING 1`,
			job, holder, t.now.Add(life).UnixMicro(), t.now.UnixMicro()), nil
	})
}
