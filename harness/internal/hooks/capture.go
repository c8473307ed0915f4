package hooks

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/harness/internal/capture"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/workspace/handover"
)

// beginCapture notes how the work tree stands, and has the worker capture the sessions
// that ended without a word, since this one may be here to go on with their work.
func (h *handler) beginCapture(ctx context.Context) error {
	if h.event.Compacted || !h.settings.On(settings.Flush) {
		return nil
	}
	err := capture.Begin(ctx, h.Clone, h.journal)
	for _, id := range h.unflushed() {
		err = errors.Join(err, background.In(h.Clone.Home(), h.Getenv).Enqueue(background.Job{Kind: background.Flush, Root: h.Clone.Root, Session: id}))
	}
	return err
}

// firstPrompt reports whether this is the session's first. If it asks for earlier work to
// go on, that work is first given a moment to be captured.
func (h *handler) firstPrompt() bool {
	const longest, pause = 1500 * time.Millisecond, 25 * time.Millisecond
	if !h.journal.Once("prompts", "first") {
		return false
	}
	if _, resumes := handover.Request(h.event.Prompt); resumes && h.settings.On(settings.Flush) {
		for end := time.Now().Add(longest); len(h.unflushed()) > 0 && time.Now().Before(end); {
			time.Sleep(pause)
		}
	}
	return true
}

func (h *handler) unflushed() []string {
	return slices.DeleteFunc(capture.Unflushed(h.Clone.StateDir), func(id string) bool { return id == h.event.Session })
}
