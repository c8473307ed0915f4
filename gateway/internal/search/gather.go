package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

// Extras are the candidates that a lens wants whether or not they match.
type Extras struct {
	Standing int // the newest of each standing type
	Recent   int // the newest of the other notes
}

// Gathered is a lens's candidates.
type Gathered struct {
	Matches []Match
	Unsent  int  // candidates that were left behind
	Empty   bool // the member can read no item but observations
}

// Gather returns the best matches that are not done, then the extras.
func Gather(tx *database.Tx, q Query, extras Extras) (g Gathered, err error) {
	err = read(tx, q.Workspace, q.Member, func(r *reader) error {
		g, err = r.gather(&q, extras)
		return err
	})
	return g, err
}

func (r *reader) gather(q *Query, extras Extras) (g Gathered, err error) {
	ruledOut := []span{exactly(statusFacet.key(done))}
	if q.Text == "" { // a pending item is served only on its task
		ruledOut = append(ruledOut, exactly(statusFacet.key(pending)))
	}
	out := make(mask, r.slots)
	if err := r.mark(out, ruledOut...); err != nil {
		return g, err
	}
	k, err := r.rank(q, out)
	if err != nil {
		return g, err
	}
	if g.Matches, err = k.top(cmp.Or(max(q.Limit, 0), defaultLimit)); err != nil {
		return g, err
	}
	slots, wanted, err := r.extras(extras, out)
	if err != nil {
		return g, err
	}
	if g.Matches, err = k.extend(g.Matches, slots); err != nil {
		return g, err
	}
	for slot, sum := range k.sum {
		wanted[slot] = wanted[slot] || sum > 0
	}
	g.Unsent, g.Empty = wanted.count()-len(g.Matches), r.docs == k.observations
	return g, nil
}

// extras returns the slots to send, and marks all that they were chosen from.
func (r *reader) extras(e Extras, out mask) (slots []int, wanted mask, err error) {
	if err := r.mark(out, exactly(statusFacet.key(pending))); err != nil {
		return nil, nil, err
	}
	wanted = make(mask, r.slots)
	var notes []posting
	for _, t := range workspace.Types() {
		standing := lens.IsStanding(t)
		if standing && e.Standing <= 0 || !standing && (e.Recent <= 0 || t == workspace.Observation) {
			continue
		}
		list, err := r.postings(typeFacet.key(string(t)))
		if err != nil {
			return nil, nil, err
		}
		list = slices.DeleteFunc(list, func(p posting) bool { return out[p.doc] })
		for _, p := range list {
			wanted[p.doc] = true
		}
		if standing {
			slots = append(slots, r.last(list, e.Standing)...)
		} else {
			notes = append(notes, list...)
		}
	}
	recent, err := r.newest(notes, e.Recent)
	return append(slots, recent...), wanted, err
}

// last returns the slots that were indexed last in each scope.
func (r *reader) last(list []posting, n int) (slots []int) {
	taken := map[int64]int{}
	for _, p := range slices.Backward(list) {
		if id := r.scopeAt(p.doc).id; taken[id] < n {
			taken[id]++
			slots = append(slots, p.doc)
		}
	}
	return slots
}

// newest returns the slots that were written last in each scope. An import
// indexes old items late, so this goes by their times.
func (r *reader) newest(among []posting, n int) (slots []int, err error) {
	eligible := make(mask, r.slots)
	for _, p := range among {
		eligible[p.doc] = true
	}
	for _, s := range r.scopes {
		left := min(n, eligible[s.base:s.base+s.size].count())
		written, doc := int64(math.MaxInt64), 0
		for page, more := 2*n, true; left > 0 && more; page *= 4 {
			more = false
			err := r.Query(`SELECT written, doc FROM search_docs WHERE scope = $1 AND (written, doc) < ($2, $3) ORDER BY written DESC, doc DESC LIMIT $4`,
				[]any{s.id, written, doc, page}, func(row database.Row) error {
					more = true
					err := row.Scan(&written, &doc)
					if left > 0 && doc >= 0 && doc < s.size && eligible[s.base+doc] {
						slots, left = append(slots, s.base+doc), left-1
					}
					return err
				})
			if err != nil {
				return nil, err
			}
		}
	}
	return slots, nil
}

// extend appends the slots that are not among the matches.
func (k *ranking) extend(matches []Match, slots []int) ([]Match, error) {
	if err := k.loadRecords(slots); err != nil {
		return nil, err
	}
	have := make(map[string]bool, len(matches))
	for _, m := range matches {
		have[m.ID] = true
	}
	for _, slot := range slots {
		m, err := k.match(slot)
		if err != nil {
			return nil, err
		}
		if !have[m.ID] {
			matches = append(matches, m)
		}
	}
	return matches, nil
}
