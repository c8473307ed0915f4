package client

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/handover"
)

// Cue is what an agent has just met. Set one of Paths, Words and Fix.
type Cue struct {
	Paths []string // files, by their path from the root
	// TasksOnly leaves out all the notes on Paths but their open tasks, which otherwise come first.
	TasksOnly bool
	Words     string // matched strictly, so that most prompts find nothing
	// Fix is the tag of an error. It finds the fixes that have the tag or, given
	// Words too, that match them.
	Fix string
	// First says that Words are a session's first prompt, where "continue" alone asks for
	// the work of an earlier session. It states the task, so it is matched less strictly
	// with what earlier sessions left.
	First bool
	Limit int
}

// Remind returns the notes that a cue calls for, that hold here, are stale or are shared
// tasks, and that the agent's session neither wrote nor has been served. They then count as served.
// It reads this machine's copy of the items, and calls no gateway.
func (c *Clone) Remind(ctx context.Context, agent Agent, cue Cue) (found []workspace.Reading, err error) {
	record := c.served().Open(agent.Session, agent.Model)
	err = c.readCopy(ctx, func(v *view.View) (err error) {
		offer := func(it *workspace.Item) bool {
			// The fix for an error that is back is worth repeating, even to its writer.
			known := cue.Fix == "" && it.Session != "" && it.Session == agent.Session
			logged := isMachineMade(it) && (cue.Words == "" || !handover.Is(it))
			if known || logged || it.Done || has(found, it) {
				return true
			}
			r := v.Read(it)
			if (isServed(r.State) || r.IsUnderWayElsewhere()) && (cue.Fix != "" || !record.Has(&r)) {
				found = append(found, r)
			}
			return len(found) < cue.Limit
		}
		reading := func(ctx context.Context, path string, visit func(*workspace.Item) bool) error {
			return v.Notes.Reading(ctx, path+"#", visit)
		}
		lookups := []func(context.Context, string, func(*workspace.Item) bool) error{v.Notes.TasksIn, v.Notes.InFile, reading}
		if cue.TasksOnly {
			lookups = lookups[:1]
		} else if len(cue.Paths) > 0 {
			v.Notes.LoadSupersessions()
		}
		for _, lookUp := range lookups {
			for i := 0; err == nil && i < len(cue.Paths) && len(found) < cue.Limit; i++ {
				err = lookUp(ctx, cue.Paths[i], offer)
			}
		}
		if cue.Words != "" && cue.Fix == "" {
			found, err = resumed(v, cue.Words, agent.Session, cue.First)
			found = slices.DeleteFunc(found, func(r workspace.Reading) bool { return record.Has(&r) })
		}
		if err == nil && len(found) < cue.Limit && (cue.Words != "" || cue.Fix != "") {
			err = v.Notes.Cued(ctx, cleanQuery(cue.Words), cue.Fix, offer)
		}
		if err == nil && len(found) == 0 && cue.First {
			err = capturedOn(v, cleanQuery(cue.Words), offer)
		}
		v.AddDiffs(found)
		return err
	})
	record.Add(found)
	return found, err
}

// readCopy does not even fetch the graph's facts, but parses.
func (c *Clone) readCopy(ctx context.Context, read func(*view.View) error) error {
	memo, err := open(ctx, Options{Dir: c.Root, Getenv: c.getenv, Hurry: true}, (*join.Link).FindCopy)
	if err != nil {
		return err
	}
	defer func() { _ = memo.Close() }()
	v, err := memo.views.OpenLocal(ctx)
	if err != nil {
		return err
	}
	defer v.Close()
	return read(v)
}

func has(readings []workspace.Reading, it *workspace.Item) bool {
	return slices.ContainsFunc(readings, func(r workspace.Reading) bool {
		return r.ID == it.ID || r.File+it.File != "" && r.Text == it.Text
	})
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
	err = c.readCopy(ctx, func(v *view.View) error {
		collect := func(it *workspace.Item) bool {
			if (it.Session == session || it.AuthorID == v.Member) && !isMachineMade(it) && !has(found, it) {
				found = append(found, v.Read(it))
			}
			return true
		}
		err := v.Notes.OfSession(ctx, session, collect)
		for i := 0; err == nil && i < len(paths); i++ {
			err = v.Notes.InFile(ctx, paths[i], collect)
		}
		return err
	})
	return found, err
}

// Edits are what an agent's session has done to the work tree.
type Edits struct {
	Session string
	Base    string // the commit that it began on; HEAD if empty
	// Files has the symbols that it changed in each file, or none if it may have
	// changed any.
	Files map[string][]string
	// Quick looks only at the session's own notes and those that cite the files, and
	// not for those that rest on them through other code.
	Quick bool
	// Skip, if set, names the notes to pass over.
	Skip func(*workspace.Item) bool
}

// MadeStale returns the notes, whoever wrote them, that the edits have made stale, with
// their changes. Near the context's deadline it returns those that it has, and is not
// complete. Like Remind, it calls no gateway.
func (c *Clone) MadeStale(ctx context.Context, edits Edits) (found []workspace.Reading, complete bool, err error) {
	if deadline, ok := ctx.Deadline(); ok {
		// Stop early enough to return what was found, even if one note's history is slow to read.
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-300*time.Millisecond))
		defer cancel()
	}
	err = c.readCopy(ctx, func(v *view.View) error {
		blame := v.Blame(edits.Session, edits.Base, edits.Files)
		seen := map[string]bool{}
		complete = true
		visit := func(it *workspace.Item) bool {
			complete = !v.HasUnder(time.Second)
			overheard := it.IsCapture() && it.Session == edits.Session // the agent does not know of it
			if !complete || seen[it.ID] || isMachineMade(it) || overheard || edits.Skip != nil && edits.Skip(it) {
				return complete
			}
			seen[it.ID] = true
			if r := v.Checker.Read(it); r.State == workspace.Stale && !r.Remote && blame.MadeStale(it, &r) {
				r.Change = v.ShortDiff(&r)
				found = append(found, r)
			}
			return true
		}
		err := v.Notes.OfSession(ctx, edits.Session, visit)
		for _, path := range slices.Sorted(maps.Keys(edits.Files)) {
			err = cmp.Or(err, v.Notes.InFile(ctx, path, visit))
		}
		if err != nil || edits.Quick {
			return err
		}
		return v.Each(visit)
	})
	return found, complete && err == nil, err
}
