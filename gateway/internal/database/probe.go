package database

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// probeLife is how long a probe that passed is believed, and how long one is waited for.
	probeLife = time.Second
	// probeTimeout is how long a probe may stand in line before that counts as a failure.
	probeTimeout = time.Minute
	// provingBytes is more than a note takes. A full disk often has room for one page.
	provingBytes = 1 << 20
)

// probe is what is known of whether the database takes writes.
type probe struct {
	flight  singleflight.Group
	last    time.Time   // only for the probe in flight
	doubted atomic.Bool // a write has failed since the last probe passed
}

// CheckWrites fails while the database takes no writes. It finds out with write,
// which stores the filler and removes it: a few bytes at most once a second, or after
// a failure, enough to show that there is room again. A database that is merely busy
// passes, or a load balancer would turn from every gateway at the peak.
func (db *DB) CheckWrites(ctx context.Context, write func(tx *Tx, filler string) error) error {
	p := &db.probe
	outcome := p.flight.DoChan("", func() (any, error) {
		var filler []byte
		if p.doubted.Load() {
			filler = make([]byte, provingBytes/2)
			_, _ = rand.Read(filler) // it never fails; PostgreSQL would compress zeros
		} else if time.Since(p.last) < probeLife {
			return nil, nil
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
		defer cancel()
		err := db.Write(ctx, []Lock{{Name: "probe"}}, func(tx *Tx) error { return write(tx, hex.EncodeToString(filler)) })
		if p.last = time.Now(); err != nil || filler != nil {
			p.doubted.Store(err != nil)
		}
		return nil, err
	})
	select {
	case result := <-outcome:
		return result.Err
	case <-time.After(probeLife):
	}
	if p.doubted.Load() {
		return ErrUnavailable
	}
	return nil
}
