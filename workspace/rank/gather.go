package rank

import (
	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
)

// IsStanding reports whether items of a type are served whatever the task.
func IsStanding(t workspace.Type) bool {
	return t == workspace.Preference || t == workspace.Convention || t == workspace.Decision
}

// Wanted counts the candidates that a lens asks for.
type Wanted struct {
	Matches  int
	Standing int // the newest of each standing type, whether or not they match
	Recent   int // likewise of the other notes
}

// Gathered is a lens's candidates.
type Gathered struct {
	Matches []Match
	Unsent  int  // candidates that were left behind
	Empty   bool // there is no item but observations
}

// Gather returns the best matches that are not done, then the standing and recent items.
func Gather(index *search.Reader, q Query, want Wanted) (g Gathered, err error) {
	k := newRanking(index, q)
	ruledOut := []search.Span{statusFacet.Is(done)}
	if q.Text == "" { // a pending item is served only on its task
		ruledOut = append(ruledOut, statusFacet.Is(pending))
	}
	k.ruleOut(ruledOut...)
	k.score()
	candidates := make([]bool, len(k.sum))
	for slot, sum := range k.sum {
		candidates[slot] = sum > 0
	}
	if g.Matches, err = k.Next(want.Matches); err != nil {
		return g, err
	}
	for _, unsent := range k.pool {
		delete(k.taken, unsent.ID)
	}
	extras := k.matches(k.extras(want, candidates))
	g.Matches = append(g.Matches, extras...)
	g.Unsent, g.Empty = count(candidates)-len(g.Matches), index.Len() == k.observations
	return g, index.Err()
}

// extras returns the standing and recent items, and marks all that they were chosen from.
func (k *Ranking) extras(want Wanted, candidates []bool) (slots []int) {
	k.ruleOut(statusFacet.Is(pending))
	take := func(n int, types ...search.Span) {
		if n <= 0 {
			return
		}
		among := k.eligible(types...)
		for _, slot := range among {
			candidates[slot] = true
		}
		slots = append(slots, k.index.Newest(among, n)...)
	}
	var notes []search.Span
	for _, t := range workspace.Types() {
		if IsStanding(t) {
			take(want.Standing, typeFacet.Is(string(t)))
		} else if t != workspace.Observation {
			notes = append(notes, typeFacet.Is(string(t)))
		}
	}
	take(want.Recent, notes...)
	return slots
}
