package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/bm25"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

const (
	defaultLimit = 20
	seedCount    = 10 // the best matches, whose sessions and edges are followed
	poolStep     = 50 // matches are weighed in pools of this size, so that pages agree
)

// Query asks for the items that Member may read.
type Query struct {
	Workspace, Member string
	Text              string             // plain text
	Near              map[string]float64 // paths and path#symbols, each with a weight up to 1
	Embedding         *Embedding         // of Text, or nil
	Filter            workspace.Filter
	Limit             int       // 20 if zero
	Now               time.Time // ages count from here; zero ignores them
}

// Match is an item that a query found.
type Match struct {
	ID    string
	Score float64
	Parts rank.Parts
}

// Find returns the best matches, best first.
func Find(tx *database.Tx, q Query) (matches []Match, err error) {
	err = read(tx, q.Workspace, q.Member, func(r *reader) error {
		out, err := r.mask(&q.Filter)
		if err != nil {
			return err
		}
		ranking, err := r.rank(&q, out)
		if err != nil {
			return err
		}
		matches, err = ranking.top(cmp.Or(max(q.Limit, 0), defaultLimit))
		return err
	})
	return matches, err
}

// A ranking holds one query's signals by slot.
type ranking struct {
	*reader
	now                            time.Time
	text                           []float32
	code, semantic, session, edges map[int]float32
	sum                            []float32 // zero where ruled out; only for choosing a pool
	observations                   int
}

func (r *reader) rank(q *Query, out mask) (k *ranking, err error) {
	k = &ranking{reader: r, now: q.Now}
	if k.text, err = r.textScores(bm25.Words(q.Text), out); err != nil {
		return nil, err
	}
	k.sum = slices.Clone(k.text)
	if k.code, err = r.nearness(q.Near); err != nil {
		return nil, err
	}
	if k.semantic, err = r.similarity(q.Embedding, out); err != nil {
		return nil, err
	}
	k.add(out, k.code, k.semantic)
	if err := k.discountObservations(); err != nil {
		return nil, err
	}
	seeds := best(k.sum, seedCount)
	if err := r.loadRecords(seeds); err != nil {
		return nil, err
	}
	if k.session, err = r.sessionLift(seeds, k.sum); err != nil {
		return nil, err
	}
	if k.edges, err = r.edgeLift(seeds, k.sum); err != nil {
		return nil, err
	}
	k.add(out, k.session, k.edges)
	return k, nil
}

func (k *ranking) add(out mask, signals ...map[int]float32) {
	for _, signal := range signals {
		maps.DeleteFunc(signal, func(slot int, _ float32) bool { return out[slot] })
		for slot, score := range signal {
			k.sum[slot] += score
		}
	}
}

// discountObservations keeps them, however many, from filling the pool.
func (k *ranking) discountObservations() error {
	list, err := k.postings(typeFacet.key(string(workspace.Observation)))
	k.observations = len(list)
	for _, p := range list {
		k.sum[p.doc] *= float32(rank.TypeWeight(workspace.Observation))
	}
	return err
}

// top weighs the best sums by type and age. Each pool is ordered by itself, so
// a higher limit only adds to the end.
func (k *ranking) top(limit int) ([]Match, error) {
	var matches []Match
	pools := (min(limit, k.slots) + poolStep - 1) / poolStep
	slots := best(k.sum, pools*poolStep)
	if err := k.loadRecords(slots); err != nil {
		return nil, err
	}
	for pool := range slices.Chunk(slots, poolStep) {
		start := len(matches)
		for _, slot := range pool {
			m, err := k.match(slot)
			if err != nil {
				return nil, err
			}
			matches = append(matches, m)
		}
		slices.SortStableFunc(matches[start:], func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	}
	return matches[:min(len(matches), limit)], nil
}

func (k *ranking) match(slot int) (Match, error) {
	rec, err := k.record(slot)
	if err != nil {
		return Match{}, err
	}
	p := rank.Parts{
		Text: round(k.text[slot]), Code: round(k.code[slot]), Semantic: round(k.semantic[slot]),
		Session: round(k.session[slot]), Edges: round(k.edges[slot]),
		Type: rank.TypeWeight(rec.typ), Age: round(float32(rank.AgeWeight(rec.typ, time.UnixMicro(rec.written), k.now))), State: 1,
	}
	return Match{rec.id, p.Score(), p}, nil
}

// round keeps four digits. Processors differ in the last bits.
func round(score float32) float64 {
	if score <= 0 {
		return 0
	}
	unit := math.Pow10(3 - int(math.Floor(math.Log10(float64(score)))))
	return math.Round(float64(score)*unit) / unit
}
