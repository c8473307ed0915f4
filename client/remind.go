package client

import (
	"bytes"
	"context"
	"slices"

	"github.com/memo/memo/client/internal/cue"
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

// Remind returns the notes that a cue calls for, that hold here, and that the
// agent's session neither wrote nor has been served. They then count as served.
// It reads only this machine's copy of the items.
func (c *Client) Remind(ctx context.Context, cue Cue) ([]workspace.Reading, error) {
	v, err := c.closedView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	record := c.served().Open(c.agent.Session, c.agent.Model)
	var found []workspace.Reading
	offer := func(it *workspace.Item) bool {
		// The fix for an error that is back is worth repeating, even to its writer.
		known := cue.Fix == "" && it.Session != "" && it.Session == c.agent.Session
		if known || isMachineMade(it) || it.Done || slices.ContainsFunc(found, func(r workspace.Reading) bool { return r.ID == it.ID }) {
			return true
		}
		r := v.read(it)
		// An error that is back has often undone its fix, which is then stale.
		useful := holds(r.State) || r.State == workspace.Stale && (r.Type.OutlivesCode() || slices.Contains(it.Tags, cue.Fix))
		if useful && (cue.Fix != "" || !record.Has(&r)) {
			found = append(found, r)
		}
		return len(found) < cue.Limit
	}
	for i := 0; err == nil && i < len(cue.Paths) && len(found) < cue.Limit; i++ {
		err = c.local.InFile(ctx, cue.Paths[i], offer)
	}
	if cue.Words != "" || cue.Fix != "" {
		err = c.eachMatch(v, cue.Words, cue.Fix, offer)
	}
	record.Add(found)
	return found, err
}

func isMachineMade(it *workspace.Item) bool {
	return it.Type == workspace.Observation || it.Type == workspace.Summary
}

func holds(state workspace.State) bool {
	return state == workspace.Verified || state == workspace.Disputed || state == workspace.Unchecked
}

func (c *Client) eachMatch(v *view, words, fixTag string, visit func(*workspace.Item) bool) error {
	matcher := cue.New(cleanQuery(words))
	if matcher == nil && fixTag == "" {
		return nil
	}
	var ids []string
	err := c.local.Skim(v.ctx, fixTag != "", func(id string, words []byte) {
		if fixTag != "" && bytes.Contains(words, []byte(fixTag)) {
			ids = append(ids, id)
		} else if matcher != nil {
			matcher.Skim(id, words)
		}
	})
	tagged := len(ids)
	if matcher != nil {
		ids = append(ids, matcher.Candidates()...)
	}
	for i, id := range ids {
		if it, err := v.items.Find(id); err == nil && (i < tagged || matcher.Matches(it)) && !visit(it) {
			break
		}
	}
	return err
}

// Own returns the notes that the agent's session wrote, and those of its member's
// that are anchored in the files. It reads only this machine's copy of the items.
func (c *Client) Own(ctx context.Context, paths []string) ([]workspace.Reading, error) {
	v, err := c.closedView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	var found []workspace.Reading
	seen := map[string]bool{}
	collect := func(it *workspace.Item) bool {
		if own := it.Session == c.agent.Session || it.AuthorID == c.place.Member; own && !seen[it.ID] && !isMachineMade(it) {
			found, seen[it.ID] = append(found, v.read(it)), true
		}
		return true
	}
	err = c.local.OfSession(ctx, c.agent.Session, collect)
	for i := 0; err == nil && i < len(paths); i++ {
		err = c.local.InFile(ctx, paths[i], collect)
	}
	return found, err
}

// Vet returns the pieces of evidence that a note could have without being rejected.
// It writes nothing.
func (c *Client) Vet(ctx context.Context, evidence []string) ([]string, error) {
	v, err := c.localView(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return slices.DeleteFunc(slices.Clone(evidence), func(spelling string) bool {
		d, err := c.draft(&workspace.Item{Visibility: workspace.Private}, []string{spelling})
		return err != nil || v.checker.Prove(d).Gate == workspace.GateRejected
	}), nil
}
