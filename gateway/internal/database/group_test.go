package database_test

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/internal/dbtest"
)

var locks = []database.Lock{{Name: "test"}}

func open(t *testing.T, name string) *database.DB {
	db, err := database.Open(t.Context(), name, []string{`CREATE TABLE rows (n BIGINT PRIMARY KEY, data BLOB)`})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func insert(tx *database.Tx, n int) error {
	tx.Exec(`INSERT INTO rows (n) VALUES ($1)`, n)
	return nil
}

func stored(t *testing.T, db *database.DB) (all []int) {
	if err := db.Read(t.Context(), func(tx *database.Tx) error {
		all = scan.All(tx, scan.Column[int], `SELECT n FROM rows ORDER BY n`)
		return nil
	}); err != nil {
		t.Error(err)
	}
	return all
}

// together runs count writes that are all in line behind a first, which inserts -1.
func together(t *testing.T, db *database.DB, count int, write func(n int)) error {
	var writers sync.WaitGroup
	defer writers.Wait()
	return db.Write(t.Context(), locks, func(tx *database.Tx) error {
		for n := range count {
			writers.Go(func() { write(n) })
		}
		for db.Load().Queued < int64(count) {
			time.Sleep(time.Millisecond)
		}
		return insert(tx, -1)
	})
}

// commits counts those in a write-ahead log, each of which took one flush. The
// format is at https://sqlite.org/fileformat.html#the_write_ahead_log.
func commits(t *testing.T, path string) (count int) {
	const header, frameHeader = 32, 24
	log, err := os.ReadFile(path + "-wal")
	if err != nil {
		t.Fatal(err)
	}
	for frame := range slices.Chunk(log[header:], frameHeader+int(binary.BigEndian.Uint32(log[8:]))) {
		if binary.BigEndian.Uint32(frame[4:]) != 0 {
			count++
		}
	}
	return count
}

func TestWritesInLineShareCommitsAndAreSeenOnlyAfterThem(t *testing.T) {
	const writers = 200
	path := dbtest.SQLite(t)
	db := open(t, path)
	before := commits(t, path)
	err := together(t, db, writers, func(n int) {
		err := db.Write(t.Context(), locks, func(tx *database.Tx) error {
			if seen := stored(t, db); len(seen) > 0 && commits(t, path) == before {
				t.Errorf("a reader saw %v before any commit", seen)
			}
			return insert(tx, n)
		})
		if err != nil || !slices.Contains(stored(t, db), n) {
			t.Errorf("write %d returned before its commit: %v", n, err)
		}
	})
	if made := commits(t, path) - before; err != nil || made < 2 || made > writers/4 {
		t.Errorf("%d writes took %d commits: %v", writers, made, err)
	}
}

func TestAWriteThatFailsInAGroupTakesOnlyItselfAway(t *testing.T) {
	errRefused := errors.New("refused")
	endings := []func(tx *database.Tx, n int, cancel func()) error{
		func(*database.Tx, int, func()) error { return nil },
		func(*database.Tx, int, func()) error { return errRefused },
		func(tx *database.Tx, n int, _ func()) error { return insert(tx, n) }, // breaks the key
		func(_ *database.Tx, _ int, cancel func()) error { cancel(); return nil },
		func(*database.Tx, int, func()) error { panic(errRefused) },
	}
	for seed := range uint64(5) {
		db, random := open(t, dbtest.SQLite(t)), rand.New(rand.NewPCG(seed, 0))
		want, chosen := []int{-1}, make([]int, 80)
		for n := range chosen {
			if chosen[n] = random.IntN(2) * random.IntN(len(endings)); chosen[n] == 0 {
				want = append(want, n)
			}
		}
		err := together(t, db, len(chosen), func(n int) {
			ctx, cancel := context.WithCancel(t.Context())
			err := errRefused
			defer func() {
				_ = recover()
				if cancel(); (err == nil) != (chosen[n] == 0) {
					t.Errorf("seed %d: a write with ending %d returned %v", seed, chosen[n], err)
				}
			}()
			err = db.Write(ctx, locks, func(tx *database.Tx) error {
				if err := insert(tx, n); err != nil {
					return err
				}
				return endings[chosen[n]](tx, n, cancel)
			})
		})
		if got := stored(t, db); err != nil || !slices.Equal(got, want) || db.Load() != (database.Load{}) {
			t.Errorf("seed %d: got %v, want %v, with %+v left: %v", seed, got, want, db.Load(), err)
		}
	}
}

func TestNoWriteIsAcknowledgedFromAGroupThatSQLiteRolledBack(t *testing.T) {
	db := open(t, dbtest.SQLite(t))
	var failure error
	first := together(t, db, 1, func(n int) {
		failure = db.Write(t.Context(), locks, func(tx *database.Tx) error {
			tx.ExecAll([]string{`PRAGMA max_page_count = 10`, `INSERT INTO rows VALUES ($1, randomblob(1000000))`}, n)
			return nil
		})
	})
	if got := stored(t, db); !errors.Is(failure, database.ErrFull) || (first == nil) != slices.Contains(got, -1) {
		t.Errorf("the writes returned %v and %v, and left %v", first, failure, got)
	}
	if err := db.Write(t.Context(), locks, func(tx *database.Tx) error { return insert(tx, 1) }); err != nil {
		t.Errorf("the next write: %v", err)
	}
}

func TestPostgreSQLWaitsForItsDiskWhateverItsDefault(t *testing.T) {
	for given, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		var got string
		err := open(t, dbtest.Postgres(t)+"&synchronous_commit="+given).Write(t.Context(), locks, func(tx *database.Tx) error {
			tx.Get(scan.Into{&got}, `SHOW synchronous_commit`)
			return nil
		})
		if err != nil || got != want {
			t.Errorf("given %s, it commits with %s: %v", given, got, err)
		}
	}
}

func TestAConnectionThatIsReadOnlyIsNotKept(t *testing.T) {
	for _, c := range []struct {
		name      func(testing.TB) string
		statement string
	}{{dbtest.SQLite, "PRAGMA query_only = ON"}, {dbtest.Postgres, "SET default_transaction_read_only = on"}} {
		db := open(t, c.name(t))
		if err := db.Read(t.Context(), func(tx *database.Tx) error { tx.Exec(c.statement); return nil }); err != nil {
			t.Fatal(err)
		}
		for _, want := range []error{database.ErrReadOnly, nil} {
			if err := db.Write(t.Context(), locks, func(tx *database.Tx) error { return insert(tx, 1) }); !errors.Is(err, want) {
				t.Errorf("after %s: got %v, want %v", c.statement, err, want)
			}
		}
	}
}

func TestATransactionEndsWithItsFirstFailure(t *testing.T) {
	db := open(t, dbtest.New(t))
	for _, verdict := range []error{nil, errors.New("there is no such row")} {
		err := db.Write(t.Context(), locks, func(tx *database.Tx) error {
			tx.Exec(`INSERT INTO rows (n) VALUES (1)`)
			tx.Exec(`DELETE FROM missing`)
			tx.Exec(`INSERT INTO rows (n) VALUES (2)`)
			if tx.Get(scan.Into{new(int)}, `SELECT n FROM rows`) {
				t.Error("a query found a row after the failure")
			}
			return verdict
		})
		if got := stored(t, db); err == nil || !strings.Contains(err.Error(), "missing") || len(got) > 0 {
			t.Errorf("after the verdict %v: got %v, and left %v", verdict, err, got)
		}
	}
}
