package client

import (
	"context"
	"slices"

	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/workspace"
)

// Cue is what an agent has just met. Set one of Paths, Words and Fix.
type Cue struct {
	Paths []string // files, by their path from the root
	Words string   // matched strictly, so that most prompts find nothing
	// Fix is the tag of an error. It finds the fixes that have the tag or, given
	// Words too, that match them.
	Fix   string
	Limit int
}

// Remind returns the notes that a cue calls for, that hold here or are stale, and
// that the agent's session neither wrote nor has been served. They then count as served.
// It reads this machine's copy of the items, and calls no gateway.
func (c *Clone) Remind(ctx context.Context, agent Agent, cue Cue) (found []workspace.Reading, err error) {
	record := c.served().Open(agent.Session, agent.Model)
	err = c.readCopy(ctx, func(v *view) (err error) {
		offer := func(it *workspace.Item) bool {
			// The fix for an error that is back is worth repeating, even to its writer.
			known := cue.Fix == "" && it.Session != "" && it.Session == agent.Session
			if known || isMachineMade(it) || it.Done || has(found, it) {
				return true
			}
			r := v.read(it)
			if isServed(r.State) && (cue.Fix != "" || !record.Has(&r)) {
				found = append(found, r)
			}
			return len(found) < cue.Limit
		}
		for i := 0; err == nil && i < len(cue.Paths) && len(found) < cue.Limit; i++ {
			err = v.items.InFile(ctx, cue.Paths[i], offer)
		}
		for i := 0; err == nil && i < len(cue.Paths) && len(found) < cue.Limit; i++ {
			err = v.items.Reading(ctx, cue.Paths[i]+"#", offer)
		}
		if cue.Words != "" || cue.Fix != "" {
			err = v.items.Cued(ctx, cleanQuery(cue.Words), cue.Fix, offer)
		}
		v.addChanges(found)
		return err
	})
	record.Add(found)
	return found, err
}

// readCopy does not even fetch the graph's facts, but parses.
func (c *Clone) readCopy(ctx context.Context, read func(*view) error) error {
	memo, err := open(ctx, Options{Dir: c.Root, Getenv: c.getenv, Hurry: true}, (*join.Link).FindCopy)
	if err != nil {
		return err
	}
	defer func() { _ = memo.Close() }()
	v, err := memo.localView(ctx)
	if err != nil {
		return err
	}
	defer v.close()
	return read(v)
}

func has(readings []workspace.Reading, it *workspace.Item) bool {
	return slices.ContainsFunc(readings, func(r workspace.Reading) bool { return r.ID == it.ID })
}

func isMachineMade(it *workspace.Item) bool {
	return it.Type == workspace.Observation || it.Type == workspace.Summary
}

func isServed(state workspace.State) bool {
	return state == workspace.Verified || state == workspace.Disputed || state == workspace.Unchecked || state == workspace.Stale
}

// Own returns the notes that a session wrote, and those of the member's that are
// anchored in the files. Like Remind, it calls no gateway.
func (c *Clone) Own(ctx context.Context, session string, paths []string) (found []workspace.Reading, err error) {
	err = c.readCopy(ctx, func(v *view) error {
		collect := func(it *workspace.Item) bool {
			if (it.Session == session || it.AuthorID == v.member) && !isMachineMade(it) && !has(found, it) {
				found = append(found, v.read(it))
			}
			return true
		}
		err := v.items.OfSession(ctx, session, collect)
		for i := 0; err == nil && i < len(paths); i++ {
			err = v.items.InFile(ctx, paths[i], collect)
		}
		return err
	})
	return found, err
}
