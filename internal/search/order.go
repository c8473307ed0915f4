package search

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Best returns the n slots with the highest positive scores, the newest first among equals.
func (r *Reader) Best(scores []float32, n int) []int {
	floor := nthHighest(scores, n)
	var best, tied []int
	for slot, score := range scores {
		if score > floor {
			best = append(best, slot)
		} else if score == floor && floor > 0 {
			tied = append(tied, slot)
		}
	}
	best = append(best, r.Newest(tied, n-len(best))...)
	r.sortNewestFirst(best)
	slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return best[:min(len(best), n)]
}

// nthHighest is zero if fewer than n scores are positive. N is positive.
func nthHighest(scores []float32, n int) (floor float32) {
	var top []float32
	trim := func() {
		if slices.Sort(top); len(top) >= n {
			top = slices.Delete(top, 0, len(top)-n)
			floor = top[0]
		}
	}
	for _, score := range scores {
		if score > floor {
			if top = append(top, score); len(top)/2 >= n {
				trim()
			}
		}
	}
	trim()
	return floor
}

// Newest returns the n newest of the slots in each scope, the newest first.
func (r *Reader) Newest(slots []int, n int) (newest []int) {
	for _, s := range r.segments {
		among := slices.DeleteFunc(slices.Clone(slots), func(slot int) bool { return slot < s.base || slot >= s.base+s.size })
		if len(among) > n {
			among = r.newestIn(s, among, n)
		}
		newest = append(newest, among...)
	}
	r.sortNewestFirst(newest)
	return newest
}

// sortNewestFirst gives an order that every index of the same documents shares.
func (r *Reader) sortNewestFirst(slots []int) {
	r.Records(slots)
	slices.SortFunc(slots, func(a, b int) int {
		x, y := r.records[a], r.records[b]
		return cmp.Or(cmp.Compare(y.time, x.time), cmp.Compare(y.ID, x.ID))
	})
}

// newestIn walks the scope from its newest document, for as long as that is cheaper
// than reading the slots' records.
func (r *Reader) newestIn(s *segment, among []int, n int) []int {
	const stepsPerRecord = 8
	slices.Sort(among)
	for steps := n * s.size / len(among) * 3 / 2; steps > 0 && steps <= stepsPerRecord*len(among); steps *= 2 {
		if more := steps - len(s.newest); more > 0 {
			next := r.querySlots(`SELECT doc FROM search_docs WHERE scope = $1 ORDER BY written DESC, item_id DESC LIMIT $2 OFFSET $3`,
				[]request{{s, []any{more, len(s.newest)}}})
			s.newest = append(s.newest, next[0]...)
		}
		var found []int
		for _, slot := range s.newest {
			if _, ok := slices.BinarySearch(among, slot); ok {
				if found = append(found, slot); len(found) == n {
					return found
				}
			}
		}
	}
	r.sortNewestFirst(among)
	return among[:n]
}

// Between returns the slots of the documents from one time up to, but without, another.
// A zero time sets no bound.
func (r *Reader) Between(since, until time.Time) []int {
	end := int64(math.MaxInt64)
	if !until.IsZero() {
		end = until.UnixMicro()
	}
	slots := r.querySlots(`SELECT doc FROM search_docs WHERE scope = $1 AND written >= $2 AND written < $3`, r.everywhere(since.UnixMicro(), end))
	return slices.Concat(slots...)
}

// Neighbours returns, for each slot, the two documents before it in its series and
// scope and the two after it, the nearer first.
func (r *Reader) Neighbours(slots []int) (before, after [][]int) {
	records := r.Records(slots)
	requests := make([]request, len(slots))
	for i, record := range records {
		var series any // NULL equals nothing
		if record.series != 0 {
			series = record.series
		}
		requests[i] = request{r.segmentAt(slots[i]), []any{series, record.time, record.ID}}
	}
	const inSeries = `SELECT doc FROM search_docs WHERE scope = $1 AND session = $2 AND (written, item_id) `
	before = r.querySlots(inSeries+`< ($3, $4) ORDER BY written DESC, item_id DESC LIMIT 2`, requests)
	after = r.querySlots(inSeries+`> ($3, $4) ORDER BY written, item_id LIMIT 2`, requests)
	return before, after
}
