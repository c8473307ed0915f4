package hooks

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/workspace"
)

// FlushJob is the kind of background job that captures a session.
const FlushJob = "flush"

const (
	turnsPerFlush = 5
	maxStaleNotes = 5

	staleRequest = "memo: your edits have made these notes stale. For each, call memo_update: with repin: true if it is still true, " +
		"with new text if it is not, or with done: true if it no longer matters. Then finish.\n"
)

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

// askAboutStaleNotes asks once in a session. A second request could only nag, or loop.
func (c *call) askAboutStaleNotes(ctx context.Context) error {
	edits := journal.Sum(c.journal.Events()).Edits
	if len(edits) == 0 {
		return nil
	}
	var paths []string
	for _, e := range edits {
		paths = append(paths, e.Path)
	}
	notes, err := c.clone.Own(ctx, c.Session, paths)
	notes = slices.DeleteFunc(notes, func(r workspace.Reading) bool {
		return r.State != workspace.Stale || r.Session != c.Session && !slices.ContainsFunc(edits, func(e journal.Event) bool { return touches(e, &r) })
	})
	if len(notes) > 0 && c.journal.Once("asked", "stale notes") {
		c.reply.request = firstLines(staleRequest+entries(notes[:min(len(notes), maxStaleNotes)]), maxContext)
		if more := len(notes) - maxStaleNotes; more > 0 {
			c.reply.request += fmt.Sprintf("\n`memo check` lists %d more.", more)
		}
	}
	return err
}

// touches keeps a note that was stale already, elsewhere in the file, out of it.
func touches(e journal.Event, r *workspace.Reading) bool {
	symbols := slices.Concat(e.Changed, e.Removed)
	return slices.ContainsFunc(r.Located(), func(spelling string) bool {
		evidence, err := workspace.ParseEvidence(spelling)
		name := evidence.Ref.Name
		return err == nil && evidence.Ref.Path == e.Path && (name == "" || len(symbols) == 0 || slices.Contains(symbols, name))
	})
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
