package rank

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/memo/memo/internal/search"
)

// A signal is one term of a score's sum. To add one, give it a row here and a field in [Parts].
type signal struct {
	name  string
	part  func(*Parts) *float64
	score func(*Ranking) []float32 // by slot, in full matches; nil for none
	// A lift comes from the seeds, the best matches by the other signals.
	isLift bool
}

var signals = [...]signal{
	{"text", func(p *Parts) *float64 { return &p.Text }, (*Ranking).text, false},
	{"code", func(p *Parts) *float64 { return &p.Code }, (*Ranking).code, false},
	{"semantic", func(p *Parts) *float64 { return &p.Semantic }, (*Ranking).semantic, false},
	{"central", func(p *Parts) *float64 { return &p.Central }, (*Ranking).central, false},
	{"used", func(p *Parts) *float64 { return &p.Used }, (*Ranking).used, false},
	{"session", func(p *Parts) *float64 { return &p.Session }, (*Ranking).session, true},
	{"edges", func(p *Parts) *float64 { return &p.Edges }, (*Ranking).edges, true},
}

// text is BM25. A full match is three rare words, if the query has three. No match
// counts for more than two, so a higher best shrinks all.
func (k *Ranking) text() []float32 {
	const maxWords = 256
	words := search.Words(k.query.Text)
	words = words[:min(len(words), maxWords)]
	scores := k.index.Scores(words)
	var weight float64
	for _, word := range words {
		weight += word.Weight
	}
	var top float32
	for slot, score := range scores {
		if score > top && !k.out[slot] {
			top = score
		}
	}
	full := float32(max(min(max(weight, 0.1), 3)*k.index.Rarity(1), float64(top)/2))
	for slot := range scores {
		scores[slot] /= full
	}
	return scores
}

func (k *Ranking) code() []float32    { return k.byPlace(k.query.Near, 1) }
func (k *Ranking) central() []float32 { return k.byPlace(k.query.Central, mostProminent) }
func (k *Ranking) used() []float32    { return k.byID(k.query.Used) }

// byPlace gives each item the weight of the heaviest place that it cites, less where that
// place is crowded with items.
func (k *Ranking) byPlace(weights map[string]float64, scale float64) []float32 {
	const crowd = 20
	places := slices.Sorted(maps.Keys(weights))
	spans := make([]search.Span, len(places))
	for i, place := range places {
		spans[i] = pathFacet.Is(place)
		if strings.Contains(place[strings.LastIndexByte(place, '/')+1:], "#") {
			spans[i] = symbolFacet.Is(place)
		}
	}
	citing := k.index.Having(spans...)
	var scores []float32
	for i, slots := range citing {
		weight := scale * min(weights[places[i]], 1) * math.Pow(min(1, crowd/float64(len(slots))), 0.25)
		scores = k.raise(scores, slots, float32(weight))
	}
	return scores
}

// raise makes the slots' scores at least that. Scores stay nil until there is one.
func (k *Ranking) raise(scores []float32, slots []int, score float32) []float32 {
	if scores == nil && len(slots) > 0 {
		scores = make([]float32, len(k.out))
	}
	for _, slot := range slots {
		scores[slot] = max(scores[slot], score)
	}
	return scores
}

func (k *Ranking) semantic() []float32 {
	if k.query.Semantic == nil {
		return nil
	}
	return k.byID(k.query.Semantic(k.out))
}

func (k *Ranking) byID(given map[string]float64) (scores []float32) {
	found := k.index.Find(slices.Collect(maps.Keys(given)))
	for id, slots := range found {
		scores = k.raise(scores, slots, float32(given[id]))
	}
	return scores
}

// session is what each item gains from the seeds that were written just before or
// after it in one session. An agent's next note is often on another subject, so only
// items that match too are lifted, and never past the best.
func (k *Ranking) session() (scores []float32) {
	before, after := k.index.Neighbours(k.seeds)
	lifts := map[int]float32{}
	for i, seed := range k.seeds {
		for _, side := range [][]int{before[i], after[i]} {
			for distance, slot := range side {
				if k.sum[slot] > 0 {
					lifts[slot] += k.sum[seed] / float32(int(2)<<distance)
				}
			}
		}
	}
	top := k.sum[k.seeds[0]]
	for slot, lift := range lifts {
		scores = k.raise(scores, []int{slot}, min(lift/top, 0.95)*(top-k.sum[slot]))
	}
	return scores
}

// edges gives the items at the other end of a seed's edges half its score.
func (k *Ranking) edges() (scores []float32) {
	records := k.index.Records(k.seeds)
	var spans []search.Span
	var ids []string
	for _, record := range records {
		spans = append(spans, targetFacet.Is(record.ID))
		ids = append(ids, record.Values(targetFacet)...)
	}
	sources := k.index.Having(spans...)
	targets := k.index.Find(ids)
	for i, record := range records {
		lift := k.sum[k.seeds[i]] / 2
		scores = k.raise(scores, sources[i], lift)
		for _, id := range record.Values(targetFacet) {
			scores = k.raise(scores, targets[id], lift)
		}
	}
	return scores
}
