package client

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// echo handles a text that was already an item. Repeating it adds no weight, but
// what the new note brings is either taken or named in a warning.
func (c *Client) echo(v *view, stored, repeat *workspace.Item) (*workspace.Item, []string) {
	if repeat.Gate == workspace.GateRejected {
		refused := *stored
		refused.Proof, refused.Done, refused.Revision = repeat.Proof, false, 0
		return &refused, []string{"this text is already a note, which is left as it was"}
	}
	patch := c.gainFrom(v, stored, repeat)
	if patch.Proof == nil && patch.Confirm == nil && patch.Edges == nil && patch.Visibility == nil {
		return stored, notTaken(stored, repeat)
	}
	if c.agent.Unattended && stored.AuthorID != v.member {
		return stored, []string{fmt.Sprintf("the note is %s's, and is left as it was; to replace it, write other words that supersede it", stored.Author)}
	}
	updated, err := c.patch(v, stored, patch)
	if err != nil {
		return stored, []string{"the note was left as it was: " + err.Error()}
	}
	warnings := notTaken(updated, repeat)
	if patch.Visibility != nil {
		warnings = append(warnings, fmt.Sprintf("the note was private, and is now shared; `memo update %s --private` undoes that", workspace.ShortID(stored.ID)))
	}
	return updated, warnings
}

// gainFrom takes evidence that the item lacks here, a confirmation, edges, and being
// shared. Only a person shares it: an agent may be repeating what its lens served.
func (c *Client) gainFrom(v *view, stored, repeat *workspace.Item) api.ItemPatch {
	patch := api.ItemPatch{Revision: stored.Revision, Agent: c.agent.Name}
	lacksProof := slices.Contains([]workspace.State{workspace.Pending, workspace.Stale, workspace.Elsewhere}, v.checker.Read(stored).State)
	if lacksProof && repeat.Gate == workspace.GateAccepted && len(repeat.Evidence) > 0 && stored.Repo == v.binding.Repo {
		patch.Proof = c.renew(v, stored, repeat.Proof)
	}
	if repeat.ConfirmedBy != "" && stored.Gate == workspace.GatePending && len(stored.Pins) == len(stored.Evidence) {
		patch.Confirm = new(true)
	}
	if edges := withEdges(stored.Edges, repeat.Edges, nil); len(edges) > len(stored.Edges) {
		patch.Edges = &edges
	}
	if stored.Visibility == workspace.Private && repeat.Visibility == workspace.Shared && !c.agent.Unattended {
		patch.Visibility = &repeat.Visibility
	}
	return patch
}

func notTaken(stored, repeat *workspace.Item) (warnings []string) {
	var kept []string
	if !containsAll(stored.Evidence, repeat.Evidence) {
		kept = append(kept, "evidence")
	}
	if repeat.Type != stored.Type && repeat.Type != workspace.Fact { // the default asks for nothing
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
