package rank

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
)

const (
	seedCount = 10 // the best matches, whose sessions and edges are followed
	poolSize  = 50 // matches are weighed in pools of this size, so that pages agree
)

// Query asks for items.
type Query struct {
	Text   string             // plain text
	Near   map[string]float64 // paths and path#symbols, each with a weight up to 1
	Filter workspace.Filter
	Now    time.Time // ages count from here; zero ignores them
	// Semantic, if it is set, scores items by meaning, by id. It is told which slots are ruled out.
	Semantic func(out []bool) map[string]float64
	// With no task to match, Central weighs places as Near does, and Used items by id.
	Central, Used map[string]float64
}

// Match is an item that a query found.
type Match struct {
	ID    string
	Score float64
	Parts Parts
}

// A Ranking is one query's matches. Its slices are by slot.
type Ranking struct {
	query Query
	index *search.Reader
	out   []bool      // ruled out
	parts [][]float32 // for each of signals; nil if it scores nothing
	sum   []float32   // zero once ruled out or taken; only for choosing a pool
	seeds []int

	observations int
	pool         []Match // what is left of the last one
	taken        map[string]bool
}

func newRanking(index *search.Reader, q Query) *Ranking {
	k := &Ranking{query: q, index: index, out: make([]bool, index.Slots()), sum: make([]float32, index.Slots()), taken: map[string]bool{}}
	k.parts = make([][]float32, len(signals))
	k.filter(&q.Filter)
	return k
}

// Find ranks the items that match. The Ranking lasts as long as the index.
func Find(index *search.Reader, q Query) (*Ranking, error) {
	k := newRanking(index, q)
	k.score()
	return k, index.Err()
}

func (k *Ranking) score() {
	k.addSignals(false)
	k.discountObservations()
	k.seeds = k.index.Best(k.sum, seedCount)
	if len(k.seeds) > 0 {
		k.addSignals(true)
	}
}

// addSignals scores the lifts, or the other signals, and only then adds them, so that
// their order does not matter.
func (k *Ranking) addSignals(lifts bool) {
	var added [][]float32
	for i, signal := range signals {
		if signal.isLift == lifts {
			k.parts[i] = signal.score(k)
			added = append(added, k.parts[i])
		}
	}
	for _, scores := range added {
		for slot, score := range scores {
			if score > 0 && !k.out[slot] {
				k.sum[slot] += score
			}
		}
	}
}

// discountObservations keeps them, however many, from filling the pool.
func (k *Ranking) discountObservations() {
	k.index.Each([]search.Span{typeFacet.Is(string(workspace.Observation))}, func(_, slot int) {
		k.observations++
		k.sum[slot] *= float32(typeWeight(workspace.Observation))
	})
}

// Next returns the next n matches, best first, or fewer at the end. The best sums are
// weighed by type and age a pool at a time, so how they are asked for changes nothing.
func (k *Ranking) Next(n int) ([]Match, error) {
	for n = min(n, len(k.sum)); len(k.pool) < n; {
		pools := (n - len(k.pool) + poolSize - 1) / poolSize
		slots := k.index.Best(k.sum, pools*poolSize)
		for pool := range slices.Chunk(slots, poolSize) {
			matches := k.matches(pool)
			slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
			k.pool = append(k.pool, matches...)
		}
		if len(slots) < pools*poolSize {
			break
		}
	}
	n = min(n, len(k.pool))
	next := slices.Clip(k.pool[:n])
	k.pool = k.pool[n:]
	return next, k.index.Err()
}

// matches takes the slots' items, except any already taken. So one that two sources
// hold is found once.
func (k *Ranking) matches(slots []int) (matches []Match) {
	records := k.index.Records(slots)
	for i, record := range records {
		if k.sum[slots[i]] = 0; !k.taken[record.ID] {
			k.taken[record.ID] = true
			matches = append(matches, k.weigh(slots[i], record))
		}
	}
	return matches
}

func (k *Ranking) weigh(slot int, record *search.Record) Match {
	var t workspace.Type
	for _, value := range record.Values(typeFacet) {
		t = workspace.Type(value)
	}
	p := Parts{Type: typeWeight(t), Age: round(float32(AgeWeight(t, record.Time(), k.query.Now))), State: 1}
	for i, scores := range k.parts {
		if scores != nil {
			*signals[i].part(&p) = round(scores[slot])
		}
	}
	return Match{record.ID, p.Score(), p}
}

// round keeps four digits. Processors differ in the last bits.
func round(score float32) float64 {
	if score <= 0 {
		return 0
	}
	unit := math.Pow10(3 - int(math.Floor(math.Log10(float64(score)))))
	return math.Round(float64(score)*unit) / unit
}
