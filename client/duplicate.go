package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/workspace"
)

// mergeDuplicate handles a new note whose text is already stored. What else the new note
// has is merged into the stored one, or named in a warning. It is an error only if the
// stored note should be reopened or supersede another, and cannot.
func (c *Client) mergeDuplicate(v *view.View, stored, repeat *workspace.Item, w *Written) (*workspace.Item, error) {
	warn := func(warnings ...string) { w.Warnings = append(w.Warnings, warnings...) }
	if repeat.Gate == workspace.GateRejected {
		refused := *stored
		refused.Proof, refused.Done, refused.Revision = repeat.Proof, false, 0
		warn("this text is already a note, which is left as it was")
		return &refused, nil
	}
	patch := c.mergePatch(v, stored, repeat)
	updated, err := c.applyMerge(v, stored, repeat, patch)
	id := workspace.ShortID(stored.ID)
	switch {
	case err != nil && (patch.Done != nil || len(supersededBy(valueOf(patch.Edges))) > len(supersededBy(stored.Edges))):
		return stored, fmt.Errorf("this text is already the note %s, which was left as it was: %s", id, whyRefused(err))
	case err != nil:
		warn("the note was left as it was: " + whyRefused(err))
		return stored, nil
	}
	warn(notMerged(updated, repeat)...)
	if v.Notes.IsCaptured(updated.ID) && !repeat.IsCapture() && patch.Visibility == nil {
		warn("hooks had captured this text, so the note is only on this machine; delete it and write it again to keep it on the gateway")
	}
	if updated.File == "" && updated.Visibility == workspace.Shared && c.replica.GoesInRepo(repeat) {
		warn("the note is on the gateway and not in the repo, and nothing crosses over by itself; `memo move` takes notes across")
	}
	if patch.Visibility != nil {
		warn(fmt.Sprintf("the note was private, and is now shared; `memo update %s --private` undoes that", id))
	}
	if patch.Done != nil {
		warn("the note was done, and is open again")
	}
	return updated, nil
}

func whyRefused(err error) string {
	if rejected, ok := errors.AsType[*RejectedError](err); ok {
		return rejected.why()
	}
	return err.Error()
}

func (c *Client) applyMerge(v *view.View, stored, repeat *workspace.Item, patch api.ItemPatch) (*workspace.Item, error) {
	reopensTask := patch.Done != nil && stored.Type == workspace.Task // which any agent may do
	switch gains := patch.Proof != nil || patch.Confirm != nil || patch.Edges != nil || patch.Visibility != nil; {
	case !gains && patch.Done == nil:
		return stored, nil
	case stored.Visibility == workspace.Shared && repeat.Visibility == workspace.Private:
		return nil, problem.New("it is shared, and what you wrote is private", "write it in other words, or change that note itself")
	case c.agent.Unattended && stored.AuthorID != v.Member && (gains || !reopensTask):
		return nil, problem.Wrap(fmt.Errorf("it is %s's", stored.Author), "repin it if it is still true, or write other words that supersede it")
	case patch.Proof != nil && (c.agent.Unattended || repeat.ConfirmedBy == ""):
		if err := checkTerms(v, stored, repeat.Text, nil); err != nil {
			return nil, err
		}
	}
	if err := c.reverseSupersession(v, stored, supersededBy(repeat.Edges)); err != nil {
		return nil, err
	}
	return v.Notes.Patch(stored, patch)
}

// reverseSupersession lets an item supersede a note that had superseded it, directly or
// through others. It removes the first edge of that chain, which would close a cycle.
func (c *Client) reverseSupersession(v *view.View, it *workspace.Item, replaced []string) error {
	seen := map[string]bool{}
	var leadsThere func(*workspace.Item) bool
	leadsThere = func(successor *workspace.Item) bool {
		if _, ok := seen[successor.ID]; !ok {
			seen[successor.ID] = false // a damaged copy may hold a cycle
			seen[successor.ID] = slices.Contains(replaced, successor.ID) || slices.ContainsFunc(v.Notes.Superseding(successor.ID), leadsThere)
		}
		return seen[successor.ID]
	}
	for _, successor := range v.Notes.Superseding(it.ID) {
		if !leadsThere(successor) {
			continue
		}
		change := Change{RemoveEdges: []workspace.Edge{{Kind: workspace.Supersedes, To: it.ID}}}
		if err := c.mayChange(v, successor, change); err != nil {
			return err
		}
		edges := withEdges(successor.Edges, nil, change.RemoveEdges)
		if _, err := v.Notes.Patch(successor, api.ItemPatch{Revision: successor.Revision, Agent: c.agent.Name, Edges: &edges}); err != nil {
			return err
		}
	}
	return nil
}

// mergePatch gives the stored note the repeat's evidence (if its own does not hold here),
// confirmation and edges, and may reopen or share it. Only a person shares it, since an
// agent may be repeating what it was served. A capture changes only another capture.
func (c *Client) mergePatch(v *view.View, stored, repeat *workspace.Item) api.ItemPatch {
	patch := api.ItemPatch{Revision: stored.Revision, Agent: c.agent.Name}
	if repeat.IsCapture() && (!stored.IsCapture() || c.replica.StaysLocal(repeat) && !v.Notes.IsCaptured(stored.ID)) {
		return patch
	}
	if stored.Done && !repeat.IsCapture() {
		patch.Done = new(false)
	}
	now := v.EvidenceState(stored)
	lacksProof := slices.Contains([]workspace.State{workspace.Pending, workspace.Stale, workspace.Elsewhere}, now.State) ||
		len(now.Caveats) > 0 && containsAll(repeat.Evidence, stored.Evidence) || now.State == workspace.Superseded && len(supersededBy(repeat.Edges)) > 0
	if lacksProof && repeat.Gate == workspace.GateAccepted && !repeat.HasOnlyReferences() && stored.Repo == v.RepoKey {
		patch.Proof = v.Renew(stored, repeat.Proof)
	}
	if repeat.ConfirmedBy != "" && stored.Gate == workspace.GatePending && len(stored.Pins) == len(stored.Evidence) {
		patch.Confirm = new(true)
	}
	if edges := withEdges(stored.Edges, repeat.Edges, nil); len(edges) > len(stored.Edges) {
		patch.Edges = &edges
	}
	// Sharing the item would publish all of it, not only what was written again.
	holdsNoMore := containsAll(repeat.Tags, stored.Tags) && containsAll(repeat.Evidence, stored.Evidence) && stored.Dispute == nil
	if stored.Visibility == workspace.Private && repeat.Visibility == workspace.Shared && holdsNoMore && !c.agent.Unattended {
		patch.Visibility = &repeat.Visibility
	}
	return patch
}

func notMerged(stored, repeat *workspace.Item) (warnings []string) {
	var kept []string
	if !containsAll(stored.Evidence, repeat.Evidence) {
		kept = append(kept, "evidence")
	}
	if repeat.Type != stored.Type && repeat.Type != workspace.Fact { // a fact is only the default
		kept = append(kept, "type")
	}
	if !containsAll(stored.Tags, repeat.Tags) {
		kept = append(kept, "tags")
	}
	if len(kept) > 0 {
		warnings = append(warnings, fmt.Sprintf("the note keeps the %s that it had; update it to change that", strings.Join(kept, " and ")))
	}
	switch stored.Visibility {
	case repeat.Visibility:
	case workspace.Private:
		warnings = append(warnings, fmt.Sprintf("the note stays private; the user can share it with `memo update %s --share`", workspace.ShortID(stored.ID)))
	default:
		warnings = append(warnings, "the note is already shared, and stays so")
	}
	return warnings
}

func containsAll(have, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(w string) bool { return !slices.Contains(have, w) })
}
