package hooks

import (
	"context"
	"errors"

	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
)

const turnsPerFlush = 5

func (h *handler) stop(ctx context.Context) error {
	if h.event.Continued {
		return nil
	}
	turn, err := h.journal.CountTurn()
	if err == nil && turn%turnsPerFlush == 0 {
		err = h.flush()
	}
	if h.serves(settings.Stale) {
		err = errors.Join(err, h.askAboutStaleNotes(ctx))
	}
	return err
}

// flush leaves the work to the worker, since a harness may not wait for it.
func (h *handler) flush() error {
	if !h.settings.On(settings.Observe, settings.Flush) {
		return nil
	}
	return background.In(h.Clone.Home(), h.Getenv).Enqueue(background.Job{Kind: background.Flush, Root: h.Clone.Root, Session: h.event.Session})
}

func (h *handler) end() error {
	var err error
	if h.event.Cleared {
		err = journal.Cleared(h.Clone.StateDir, h.event.Session)
	}
	return errors.Join(err, h.flush())
}
