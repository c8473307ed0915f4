package hooks

import (
	"context"
	"errors"

	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
)

// FlushJob is the kind of background job that captures a session.
const FlushJob = "flush"

const turnsPerFlush = 5

func (c *call) stop(ctx context.Context) error {
	if c.Continued {
		return nil
	}
	turn, err := c.journal.CountTurn()
	if err == nil && turn%turnsPerFlush == 0 {
		err = c.flush(ctx)
	}
	if c.settings.On(settings.Stale) {
		err = errors.Join(err, c.askAboutStaleNotes(ctx))
	}
	return err
}

// flush leaves the work to the worker, since a harness may not wait for it.
func (c *call) flush(context.Context) error {
	if !c.settings.On(settings.Observe, settings.Flush) {
		return nil
	}
	return background.In(c.home, c.Getenv).Ask(background.Job{Kind: FlushJob, Root: c.clone.Root, Session: c.Session})
}

func (c *call) sessionEnd(ctx context.Context) error {
	var err error
	if c.Reason == "clear" {
		err = journal.Cleared(c.clone.StateDir, c.Session)
	}
	return errors.Join(err, c.flush(ctx))
}
