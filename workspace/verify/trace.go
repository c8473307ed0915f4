package verify

import (
	"slices"

	"github.com/memo/memo/workspace"
)

// maxRevisions bounds how far back a file's history is searched for a version
// in which failing evidence held.
const maxRevisions = 30

// past is what this checkout's history says of a claim that fails now.
type past struct {
	heldAt      string // the last commit known to satisfy it
	brokenBy    string // the commit after that one, if known
	uncommitted bool   // it holds at Head
	unknown     bool   // the history is cut off before the pin
}

// trace looks for the last commit at which the claim held. Looking at the files,
// and not only at ancestry, is what sees through squash merges and rebases.
func (c *Checker) trace(cl claim) past {
	head := c.checkout.Head()
	if head == "" {
		return past{}
	}
	heldAt := func(commit string) bool { return c.probe(c.checkout.At(commit), cl).verdict == holds }
	if heldAt(head) {
		return past{heldAt: head, uncommitted: true}
	}
	ancestry, base := c.forkPoint(cl.pin.Commit)
	p := past{unknown: ancestry == UnknownAncestry}
	revisions := c.checkout.Revisions(cl.Ref.Path, base, maxRevisions)
	var later string
	for _, revision := range revisions {
		if heldAt(revision) {
			p.heldAt, p.brokenBy = revision, later
			return p
		}
		later = revision
	}
	if base != "" && (ancestry == Ancestor && !cl.pin.Dirty || heldAt(base)) {
		p.heldAt = base
		if len(revisions) < maxRevisions {
			p.brokenBy = later
		}
	}
	return p
}

// forkPoint returns the last commit that this history shares with the writer's.
func (c *Checker) forkPoint(commit string) (Ancestry, string) {
	if commit == "" {
		return NotAncestor, ""
	}
	ancestry := c.checkout.Ancestry(commit)
	if ancestry == Ancestor {
		return ancestry, commit
	}
	return ancestry, c.checkout.MergeBase(commit)
}

// explain says in one line what changed, and when.
func explain(cl claim, f finding, p past) string {
	reason := f.what
	switch {
	case p.uncommitted:
		reason += " in an uncommitted edit"
	case p.brokenBy != "" && cl.To.Path == "": // an edge can also break in other files
		reason += " in " + shortCommit(p.brokenBy)
	case p.heldAt != "":
		reason += " since " + shortCommit(p.heldAt)
	}
	if f.detail != "" {
		reason += ": " + f.detail
	}
	return reason
}

// Change is a file in which an item's evidence has failed since a commit.
type Change struct{ Path, Since string }

// Changes says where to look for what made an item stale.
func (c *Checker) Changes(it *workspace.Item) []Change {
	claims, _ := claimsOf(it)
	var changes []Change
	for _, cl := range claims {
		listed := slices.ContainsFunc(changes, func(change Change) bool { return change.Path == cl.Ref.Path })
		if !cl.isCode() || listed {
			continue
		}
		if v := c.probeHere(cl).verdict; v == differs || v == absent {
			if p := c.trace(cl); p.heldAt != "" {
				changes = append(changes, Change{cl.Ref.Path, p.heldAt})
			}
		}
	}
	return changes
}
