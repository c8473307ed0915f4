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
	k, err := newRanking(index, q)
	if err != nil {
		return g, err
	}
	ruledOut := []search.Span{statusFacet.Is(done)}
	if q.Text == "" { // a pending item is served only on its task
		ruledOut = append(ruledOut, statusFacet.Is(pending))
	}
	if err := k.ruleOut(ruledOut...); err != nil {
		return g, err
	}
	if err := k.score(); err != nil {
		return g, err
	}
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
	slots, err := k.extras(want, candidates)
	if err != nil {
		return g, err
	}
	extras, err := k.matches(slots)
	g.Matches = append(g.Matches, extras...)
	g.Unsent, g.Empty = count(candidates)-len(g.Matches), index.Len() == k.observations
	return g, err
}

// extras returns the standing and recent items, and marks all that they were chosen from.
func (k *Ranking) extras(want Wanted, candidates []bool) (slots []int, err error) {
	if err := k.ruleOut(statusFacet.Is(pending)); err != nil {
		return nil, err
	}
	take := func(n int, types ...search.Span) error {
		if n <= 0 {
			return nil
		}
		among, err := k.eligible(types...)
		if err != nil {
			return err
		}
		for _, slot := range among {
			candidates[slot] = true
		}
		newest, err := k.index.Newest(among, n)
		slots = append(slots, newest...)
		return err
	}
	var notes []search.Span
	for _, t := range workspace.Types() {
		if IsStanding(t) {
			if err := take(want.Standing, typeFacet.Is(string(t))); err != nil {
				return nil, err
			}
		} else if t != workspace.Observation {
			notes = append(notes, typeFacet.Is(string(t)))
		}
	}
	err = take(want.Recent, notes...)
	return slots, err
}
