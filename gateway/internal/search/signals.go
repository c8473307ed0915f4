package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/memo/memo/internal/bm25"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace/rank"
)

const maxWords = 256 // of a query

// textScores returns the score of each slot that is not ruled out, in full matches.
func (r *reader) textScores(words []terms.Weighted, out mask) ([]float32, error) {
	scores := make([]float32, r.slots)
	perWord := float64(r.docs) / float64(max(r.length, 1))
	words = words[:min(len(words), maxWords)]
	keys := make([]span, len(words))
	for i, word := range words {
		keys[i] = exactly(word.Term)
	}
	if err := r.loadBlocks(keys...); err != nil {
		return nil, err
	}
	for _, word := range words {
		list, err := r.postings(word.Term)
		if err != nil {
			return nil, err
		}
		weight := word.Weight * bm25.Rarity(len(list), r.docs)
		for _, p := range list {
			scores[p.doc] += float32(weight * bm25.Frequency(float64(p.count), perWord*float64(p.length)))
		}
	}
	var top float32
	for slot, score := range scores {
		if out[slot] {
			scores[slot] = 0
		} else if score > top {
			top = score
		}
	}
	scale := float32(bm25.Scale(words, r.docs, float64(top)))
	for slot := range scores {
		scores[slot] /= scale
	}
	return scores, nil
}

// nearness gives each item the weight of the nearest place that it cites, less
// where that place is crowded with items.
func (r *reader) nearness(near map[string]float64) (map[int]float32, error) {
	scores := map[int]float32{}
	for _, place := range slices.Sorted(maps.Keys(near)) {
		f := pathFacet
		if strings.Contains(place[strings.LastIndexByte(place, '/')+1:], "#") {
			f = symbolFacet
		}
		list, err := r.postings(f.key(place))
		if err != nil {
			return nil, err
		}
		weight := float32(rank.Nearness(near[place], len(list)))
		for _, p := range list {
			scores[p.doc] = max(scores[p.doc], weight)
		}
	}
	return scores, nil
}

// sessionLift returns what each item gains from the seeds that were written
// just before or after it in one session. An agent's next note is often on
// another subject, so only items that match too are lifted, and never past the
// best.
func (r *reader) sessionLift(seeds []int, scores []float32) (map[int]float32, error) {
	lift := map[int]float32{}
	for _, seed := range seeds {
		sides, err := r.neighbours(seed)
		if err != nil {
			return nil, err
		}
		for _, side := range sides {
			for distance, slot := range side {
				if scores[slot] > 0 {
					lift[slot] += scores[seed] / float32(int(2)<<distance)
				}
			}
		}
	}
	for slot := range lift {
		top := scores[seeds[0]]
		lift[slot] = min(lift[slot]/top, 0.95) * (top - scores[slot])
	}
	return lift, nil
}

// neighbours returns the two items before a slot's in its session and the two
// after, the nearer first.
func (r *reader) neighbours(slot int) (sides [2][]int, err error) {
	rec, err := r.record(slot)
	if err != nil || rec.session == 0 {
		return sides, err
	}
	s := r.scopeAt(slot)
	for i, query := range [...]string{
		`SELECT doc FROM search_docs WHERE scope = $1 AND session = $2 AND (written, doc) < ($3, $4) ORDER BY written DESC, doc DESC LIMIT 2`,
		`SELECT doc FROM search_docs WHERE scope = $1 AND session = $2 AND (written, doc) > ($3, $4) ORDER BY written, doc LIMIT 2`,
	} {
		if sides[i], err = r.slotsWhere(s, query, rec.session, rec.written, slot-s.base); err != nil {
			break
		}
	}
	return sides, err
}

// edgeLift gives the items at the other end of a seed's edges half its score.
func (r *reader) edgeLift(seeds []int, scores []float32) (map[int]float32, error) {
	lift := map[int]float32{}
	for _, seed := range seeds {
		joined, err := r.joined(seed)
		if err != nil {
			return nil, err
		}
		for _, slot := range joined {
			lift[slot] = max(lift[slot], scores[seed]/2)
		}
	}
	return lift, nil
}

func (r *reader) joined(slot int) (joined []int, err error) {
	rec, err := r.record(slot)
	if err != nil {
		return nil, err
	}
	sources, err := r.postings(targetFacet.key(rec.id))
	if err != nil {
		return nil, err
	}
	for _, p := range sources {
		joined = append(joined, p.doc)
	}
	for _, target := range rec.targets {
		for _, s := range r.scopes {
			slots, err := r.slotsWhere(s, `SELECT doc FROM search_docs WHERE scope = $1 AND item_id = $2`, target)
			if err != nil {
				return nil, err
			}
			joined = append(joined, slots...)
		}
	}
	return joined, nil
}

// best returns the n slots with the highest positive scores, the later first
// among equals.
func best(scores []float32, n int) []int {
	if n <= 0 {
		return nil
	}
	var top []int
	var floor float32
	trim := func() {
		slices.SortFunc(top, func(x, y int) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), y-x) })
		if len(top) >= n {
			top = top[:n]
			floor = scores[top[n-1]]
		}
	}
	for slot := len(scores) - 1; slot >= 0; slot-- {
		if scores[slot] > floor {
			if top = append(top, slot); len(top)/2 >= n {
				trim()
			}
		}
	}
	trim()
	return top
}
