package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

const (
	// turnWait is how long a process waits for another's delivery.
	turnWait = 2 * time.Second
	// maxFaults is how often the gateway may fail on an entry before those that do
	// not depend on it go ahead.
	maxFaults = 5
)

// Courier delivers a box.
type Courier struct {
	Box  Box
	Conn remote.Conn
	// Key returns a member's key, or "". An entry goes with no other.
	Key func(member string) string
	// Keep may take an entry that is not for the gateway after all, and reports whether
	// it did. It may also rewrite the entry for this delivery.
	Keep func(context.Context, *Entry) (bool, error)
	// Stored is given what the gateway made of an entry, before it leaves the box.
	Stored func(context.Context, *Entry, []protocol.WriteResult)
	Notice func(string)
}

// Deliver sends what can be sent, and returns how many entries stopped waiting.
// An unreachable gateway is no error: the entries keep waiting.
func (c *Courier) Deliver(ctx context.Context) (settled int, err error) {
	entries, err := c.Box.Entries()
	if err != nil || !slices.ContainsFunc(entries, func(e *Entry) bool { return e.Waiting() && c.Key(e.Member.ID) != "" }) {
		return 0, err
	}
	turn, cancel := context.WithTimeout(ctx, turnWait)
	defer cancel()
	unlock, err := c.Box.lock(turn, "deliver.lock")
	if err != nil {
		if turn.Err() == nil { // as in a read-only folder, where reading must still work
			c.Notice(fmt.Sprintf("the outbox cannot be delivered from here, and waits: %v", err))
		}
		return 0, nil
	}
	defer unlock()
	if entries, err = c.Box.Entries(); err != nil {
		return 0, err
	}
	if err := c.Box.finishPurges(ctx, entries); err != nil {
		return 0, fmt.Errorf("update the outbox: %w", err)
	}
	return c.deliverAll(ctx, entries)
}

func (c *Courier) deliverAll(ctx context.Context, entries []*Entry) (settled int, err error) {
	var held []*Entry
	for _, listed := range entries {
		e := read(listed.path) // an earlier delivery may have changed it
		if e == nil || !e.Waiting() || c.Key(e.Member.ID) == "" {
			continue
		}
		if slices.ContainsFunc(held, e.follows) {
			e.Faults = maxFaults // so that it blocks only the entries that mention it
			held = append(held, e)
			continue
		}
		switch failure := c.deliver(ctx, e); {
		case failure == nil:
			settled, err = settled+1, c.Box.Remove(ctx, e)
		case Final(failure):
			settled, err = settled+1, c.refuse(ctx, e, failure)
		case ctx.Err() != nil, remote.IsTemporary(failure) && !remote.Is(failure, api.Internal):
			return settled, nil
		default:
			e.unpaid = remote.Is(failure, api.PaymentRequired)
			if e.unpaid {
				c.Notice(failure.Error())
			}
			held, err = append(held, e), c.delay(ctx, e, failure)
		}
		if err != nil {
			return settled, fmt.Errorf("update the outbox: %w", err)
		}
	}
	return settled, nil
}

// follows reports whether the entry must wait for an earlier one.
func (e *Entry) follows(earlier *Entry) bool {
	sameQueue := e.Workspace == earlier.Workspace && e.Member.ID == earlier.Member.ID
	overtakes := earlier.Faults >= maxFaults || earlier.unpaid && e.IsDeletion() // deleting is free
	return sameQueue && (!overtakes || e.mentions(earlier))
}

func (c *Courier) delay(ctx context.Context, e *Entry, failure error) error {
	if remote.Is(failure, api.Internal) && e.Faults < maxFaults {
		e.Faults++
	} else if e.Delay == failure.Error() {
		return nil
	}
	return c.Box.Edit(ctx, e, func(stored *Entry) { stored.Delay, stored.Faults = failure.Error(), e.Faults })
}

func (c *Courier) refuse(ctx context.Context, e *Entry, failure error) error {
	c.Notice(fmt.Sprintf("the gateway refused a change from the outbox (%v); `memo outbox` shows it", failure))
	return c.Box.Edit(ctx, e, func(stored *Entry) {
		stored.Refusal, stored.Delay = failure.Error(), ""
		if remote.Is(failure, api.Deleted) {
			stored.Base = nil
		}
	})
}

func (c *Courier) deliver(ctx context.Context, e *Entry) (err error) {
	if kept, err := c.Keep(ctx, e); kept || err != nil {
		return err
	}
	conn := c.Conn
	conn.Key, conn.Workspace, conn.Repo = c.Key(e.Member.ID), e.Workspace, e.Repo
	var results []protocol.WriteResult
	if e.Patch != nil {
		results, err = c.deliverPatch(ctx, conn, e)
	} else {
		results, err = e.Send(ctx, conn)
	}
	if e.IsDeletion() && (remote.Is(err, api.NotFound) || remote.Is(err, api.Deleted)) {
		err = nil
	}
	for i := 0; err == nil && i < len(e.Items); i++ {
		err = c.mergeDuplicate(ctx, e, &e.Items[i], &results[i])
	}
	if err == nil {
		c.Stored(ctx, e, results)
	}
	return err
}

// mergeDuplicate handles a note whose text the gateway already had. Later entries then
// link to that item, and edit it if it is the member's own.
func (c *Courier) mergeDuplicate(ctx context.Context, e *Entry, note *workspace.Item, result *protocol.WriteResult) error {
	stored := &result.Item
	if stored.ID == note.ID {
		return nil
	}
	c.Notice(fmt.Sprintf("the text of %s was already the note %s, so no second one was made", workspace.ShortID(note.ID), workspace.ShortID(stored.ID)))
	if stored.Done || slices.ContainsFunc(note.Edges, func(edge workspace.Edge) bool { return !slices.Contains(stored.Edges, edge) }) {
		c.Notice(fmt.Sprintf("%s is left as it was, done or without your edges; write your note again to change that", workspace.ShortID(stored.ID)))
	}
	if err := c.Box.relink(ctx, note.ID, stored.ID); err != nil || stored.AuthorID != e.Member.ID {
		return err
	}
	return c.Box.retarget(ctx, e, note.ID, stored.ID)
}

// Final reports whether sending a change again would be no use. Any other failure may
// pass, including a key that needs replacing and a code that this build does not know.
func Final(err error) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	final := []api.ErrorCode{api.Invalid, api.Forbidden, api.NotFound, api.NoWorkspace, api.Ambiguous, api.Conflict, api.Rebound, api.Deleted, api.TooLarge}
	return ok && slices.Contains(final, refusal.Code)
}

// Send makes the entry's call, and returns a result for each of its items.
func (e *Entry) Send(ctx context.Context, conn remote.Conn) ([]protocol.WriteResult, error) {
	switch {
	case e.Patch != nil:
		return e.merge(ctx, conn, e.Base.Revision)
	case e.IsDeletion():
		return []protocol.WriteResult{{Item: workspace.Item{ID: e.Item}, Deleted: true}}, conn.DeleteItem(ctx, e.Item, e.Operation)
	}
	return conn.AddItems(ctx, protocol.NewItems{Items: e.Items, Operation: e.Operation})
}
