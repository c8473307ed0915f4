package rank

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
)

// A match's mass is the sum of its terms' weights, where a word that only one item
// has weighs 1. It is clear if it has two terms, minMass, and either minShare of
// the words' whole mass or ampleMass.
const (
	minMass   = 1.4
	minShare  = 0.4
	ampleMass = 3.0

	maxCueWords = 64
	maxCued     = 30
)

// Cued returns the few notes that clearly match a text, best first. Unlike a search it
// would rather find nothing than something weak. Given an error's tag, it finds only
// fixes, and first those that have the tag.
func Cued(index *search.Reader, text, errorTag string, now time.Time) ([]Match, error) {
	q := Query{Text: text, Now: now}
	var tags []search.Span
	if errorTag != "" {
		q.Filter.Types = []workspace.Type{workspace.Fix}
		tags = append(tags, tagFacet.Is(strings.ToLower(errorTag)))
	}
	k, err := newRanking(index, q)
	if err != nil {
		return nil, err
	}
	tagged, err := k.eligible(tags...)
	if err != nil {
		return nil, err
	}
	newest, err := index.Newest(slices.Concat(tagged...), maxCued)
	if err != nil {
		return nil, err
	}
	k.sum = make([]float32, len(k.out))
	matches, err := k.matches(newest)
	if err != nil {
		return nil, err
	}
	clear, err := k.clearMatches()
	if err != nil || len(clear) == 0 {
		return matches, err
	}
	k.keepOnly(clear)
	err = k.ruleOut(statusFacet.Is(done), statusFacet.Is(pending), typeFacet.Is(string(workspace.Observation)), typeFacet.Is(string(workspace.Summary)))
	if err != nil {
		return nil, err
	}
	if err := k.score(); err != nil {
		return nil, err
	}
	best, err := k.Next(maxCued)
	return append(matches, best...), err
}

// clearMatches judges how rare a word is among the items that are not ruled out.
func (k *Ranking) clearMatches() (slots []int, err error) {
	const smallWorkspace = 30 // in which no word counts as common
	words := search.Words(k.query.Text)
	if words = words[:min(len(words), maxCueWords)]; len(words) < 2 {
		return nil, nil
	}
	having, err := k.eligible(search.Spans(words)...)
	if err != nil {
		return nil, err
	}
	items := min(k.index.Len(), len(k.out)-count(k.out))
	masses, counts := make([]float64, len(k.out)), make([]uint8, len(k.out))
	var whole float64
	for i, word := range words {
		mass := word.Weight * (1 - math.Log(float64(max(len(having[i]), 1)))/math.Log(float64(items+smallWorkspace)))
		whole += mass
		for _, slot := range having[i] {
			masses[slot] += mass
			counts[slot]++
		}
	}
	for slot, mass := range masses {
		if counts[slot] >= 2 && mass >= minMass && (mass >= ampleMass || mass >= minShare*whole) {
			slots = append(slots, slot)
		}
	}
	return slots, nil
}
