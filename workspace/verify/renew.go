package verify

import (
	"slices"

	"github.com/memo/memo/workspace"
)

// Renew returns next, a new proof of an item's unchanged text, with the pins that
// it replaces kept behind it. Without them, a repin on one branch would take the
// item from every other. When there are too many, the oldest give way, but not
// those that hold in the checkout, which should be the default branch's.
func (c *Checker) Renew(it *workspace.Item, next workspace.Proof) workspace.Proof {
	fresh, _ := split(next)
	if it.Gate != workspace.GateAccepted || next.Gate != workspace.GateAccepted || len(fresh.Pins) == 0 {
		return next
	}
	replaced, _ := split(it.Proof)
	for _, old := range slices.Concat([]workspace.Pinned{replaced}, it.Earlier) {
		if len(old.Pins) > 0 && !sameCode(old, fresh) {
			next.Earlier = append(next.Earlier, old)
		}
	}
	if len(next.Earlier) > workspace.MaxEarlier {
		last := len(next.Earlier) - 1
		if c.pinsHold(next.Earlier[last]) {
			last--
		}
		next.Earlier = slices.Delete(next.Earlier, last, last+1)
	}
	return next
}

// KeepHolding returns a new proof of an item's unchanged text with each old pin that still
// holds exactly, so that a repin changes no more of the item's file than it must.
func (c *Checker) KeepHolding(it *workspace.Item, next workspace.Proof) workspace.Proof {
	claims, _ := claimsOf(it)
	next.Pins = slices.Clone(next.Pins)
	for _, cl := range keep(claims, claim.isCode) {
		i := slices.Index(next.Evidence, cl.String())
		if i < 0 || i >= len(next.Pins) || cl.pin.Footprint.Version != next.Pins[i].Footprint.Version || hasSeal(cl.pin.Footprint) {
			continue
		}
		if f := c.probeHere(cl); f.verdict == holds && f.movedTo == nil && len(f.Differences) == 0 {
			next.Pins[i] = cl.pin
		}
	}
	return next
}

// AsPinnedHere returns the item under the newest of its sets of pins that holds in
// the checkout, whichever repo it came from, or as it is if none does.
func (c *Checker) AsPinnedHere(it *workspace.Item) *workspace.Item {
	if len(it.Earlier) == 0 || len(c.FailingHere(it)) == 0 {
		return it
	}
	older := *it
	if i := slices.IndexFunc(it.Earlier, c.pinsHold); i >= 0 {
		older.Proof = rewind(it.Proof, i)
	}
	return &older
}

func (c *Checker) pinsHold(p workspace.Pinned) bool {
	return len(c.FailingHere(&workspace.Item{Proof: workspace.Proof{Evidence: p.Evidence, Pins: p.Pins}})) == 0
}

func sameCode(a, b workspace.Pinned) bool {
	return slices.Equal(a.Evidence, b.Evidence) && slices.EqualFunc(a.Pins, b.Pins, func(a, b workspace.Pin) bool {
		return a.FileHash == b.FileHash && a.Footprint.Uses == b.Footprint.Uses && (a.FileHash != "" && !hasSeal(a.Footprint) || a.Commit == b.Commit)
	})
}

// split parts a proof's pinned evidence into that about code and the rest.
func split(p workspace.Proof) (code, rest workspace.Pinned) {
	for i := range min(len(p.Pins), len(p.Evidence)) {
		part := &rest
		if e, err := workspace.ParseEvidence(p.Evidence[i]); err == nil && namesCode(e) {
			part = &code
		}
		part.Evidence, part.Pins = append(part.Evidence, p.Evidence[i]), append(part.Pins, p.Pins[i])
	}
	return code, rest
}

// rewind swaps a proof's evidence about code with an earlier set.
func rewind(p workspace.Proof, i int) workspace.Proof {
	code, rest := split(p)
	old := p.Earlier[i]
	p.Evidence, p.Pins = slices.Concat(old.Evidence, rest.Evidence), slices.Concat(old.Pins, rest.Pins)
	p.Earlier = slices.Concat([]workspace.Pinned{code}, p.Earlier[:i], p.Earlier[i+1:])
	return p
}

// judgePins is judgeCode for whichever set of the item's pins fits this checkout
// best. It leaves that set in r, and returns its claims. Sets are never mixed,
// since no one vouched for the mixture.
func (c *Checker) judgePins(r *workspace.Reading, claims []claim) (judgement, []claim) {
	stored := r.Item
	j := c.judgeCode(r, claims)
	for i := 0; i < len(stored.Earlier) && (j.state != workspace.Verified && j.state != workspace.Rejected || len(r.Caveats) > 0); i++ {
		older := workspace.Reading{Item: stored}
		older.Proof = rewind(stored.Proof, i)
		olderClaims, err := claimsOf(&older.Item)
		if err != nil || !slices.ContainsFunc(olderClaims, claim.isCode) || c.knowsLess(olderClaims, claims) {
			continue
		}
		then := c.judgeCode(&older, olderClaims)
		// Of two stale sets, the one that history saw hold can say what changed.
		if severity(then.state) < severity(j.state) || then.state == j.state && j.heldAt == "" && then.heldAt != "" ||
			then.state == workspace.Verified && len(older.Caveats) < len(r.Caveats) {
			*r, j, claims = older, then, olderClaims
		}
	}
	return j, claims
}

// knowsLess reports whether older pins the same file as newer does, with a footprint
// that cannot be known. It would then hold whatever became of that footprint.
func (c *Checker) knowsLess(older, newer []claim) bool {
	return c.checkout != nil && slices.ContainsFunc(older, func(old claim) bool {
		return c.withFootprint(old).pin.Footprint.Version == 0 && slices.ContainsFunc(newer, func(cl claim) bool {
			return cl.Evidence == old.Evidence && cl.pin.FileHash == old.pin.FileHash && cl.pin.Footprint.Uses != ""
		})
	})
}

// BeforeRepin returns a proof as it was before [Checker.Renew] made it, if it was.
func BeforeRepin(p workspace.Proof) (workspace.Proof, bool) {
	if len(p.Earlier) == 0 {
		return p, false
	}
	p = rewind(p, 0)
	p.Earlier = p.Earlier[1:]
	return p, true
}
