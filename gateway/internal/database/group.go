package database

import (
	"cmp"
	"context"
	"fmt"

	"github.com/memo/memo/internal/sqlite"
)

// maxGroup bounds how long a group keeps its members waiting, and other processes
// from SQLite's lock.
const maxGroup = 32

// A group is the writes that share one SQLite transaction, and so one flush. The
// first begins it, then goes to the back of the queue, and commits when its turn
// comes again. So nobody waits for a group to fill.
type group struct {
	session *sqliteSession
	members int
	ended   chan struct{}
	err     error // why nothing was committed
}

// writeInGroup is called in the writer's turn, which it ends. Even a write that
// fails waits for its group, since it may have failed on what the others wrote.
func (db *DB) writeInGroup(ctx context.Context, queue chan struct{}, locks []Lock, do func(*Tx) error) (err error) {
	g := db.group
	if g == nil {
		if g, err = db.beginGroup(ctx, queue, locks, do); err != nil {
			return err
		}
		queue <- struct{}{}
		db.commitGroup(g)
		<-queue
	} else {
		err = db.joinGroup(ctx, queue, do)
	}
	if <-g.ended; g.err != nil {
		return g.err
	}
	return err
}

// beginGroup needs no savepoint, so a write that is alone costs nothing more.
func (db *DB) beginGroup(ctx context.Context, queue chan struct{}, locks []Lock, do func(*Tx) error) (*group, error) {
	defer func() { <-queue }()
	s, err := db.engine.begin(ctx, locks)
	if err != nil {
		return nil, err
	}
	db.transactions.Add(1)
	g, kept := &group{session: s.(*sqliteSession), members: 1, ended: make(chan struct{})}, false
	db.group = g
	defer func() { // after a panic too
		if !kept {
			db.endGroup(nil)
		}
	}()
	err = g.run(ctx, do)
	kept = err == nil
	return g, err
}

func (db *DB) joinGroup(ctx context.Context, queue chan struct{}, do func(*Tx) error) (err error) {
	defer func() { <-queue }()
	g, kept := db.group, false
	if err := g.session.exec("SAVEPOINT member", nil); err != nil {
		db.endGroup(err)
		return err
	}
	defer func() { // after a panic too
		var lost error
		if !kept {
			lost = g.session.exec("ROLLBACK TO member", nil)
		}
		if lost == nil {
			lost = g.session.exec("RELEASE member", nil)
		}
		// SQLite may roll the whole transaction back, as it does on a full disk.
		if g.members++; lost != nil && sqlite.IsFull(err) {
			db.endGroup(err)
		} else if lost != nil {
			db.endGroup(fmt.Errorf("%w: %w", ErrUnavailable, lost))
		} else if g.members == maxGroup {
			db.commitGroup(g)
		}
	}()
	err = g.run(ctx, do)
	kept = err == nil
	return err
}

// run heeds a member's context only while that member's own statements run.
func (g *group) run(ctx context.Context, do func(*Tx) error) error {
	g.session.ctx = ctx
	defer func() { g.session.ctx = context.WithoutCancel(ctx) }()
	return cmp.Or(within(g.session, do), ctx.Err())
}

// commitGroup leaves alone a group that has ended.
func (db *DB) commitGroup(g *group) {
	if db.group == g {
		db.endGroup(g.session.commit())
	}
}

func (db *DB) endGroup(err error) {
	g := db.group
	db.group, g.err = nil, err
	g.session.end()
	db.transactions.Add(-1)
	close(g.ended)
}
