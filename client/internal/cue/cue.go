// Package cue finds the few items that clearly match some words, without an index.
// Unlike a search it would rather find nothing than something weak.
package cue

import (
	"bytes"
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memo/memo/internal/bm25"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
)

// A match's mass is the sum of its terms' weights, where a word that only one item
// has weighs 1. It is clear if it has two terms, minMass, and either minShare of
// the words' whole mass or ampleMass.
const (
	minMass   = 1.2
	minShare  = 0.4
	ampleMass = 3.0

	maxTerms      = 64 // the bits of a mask
	maxCandidates = 30
)

// A Matcher first skims every item, and then judges those that may match.
type Matcher struct {
	terms  []terms.Weighted
	starts [][]byte // what any word with each term starts with
	counts []int    // of the items that have it
	items  int
	hits   []hit
}

type hit struct {
	id   string
	mask uint64
}

// New returns a Matcher for some words.
func New(words string) *Matcher {
	weighted := bm25.Words(words)
	m := &Matcher{terms: weighted[:min(len(weighted), maxTerms)]}
	m.counts = make([]int, len(m.terms))
	for _, t := range m.terms {
		start := []byte(t.Term)
		if last := len(start) - 1; last > 2 && start[last] < utf8.RuneSelf { // "retry" has the stem "retri"
			start = start[:last]
		}
		m.starts = append(m.starts, start)
	}
	return m
}

// Hopeless reports whether the words are too few to match clearly.
func (m *Matcher) Hopeless() bool { return len(m.terms) < 2 }

// Terms returns those that an index would be asked for, in place of skimming every item.
func (m *Matcher) Terms() (list []string) {
	for _, t := range m.terms {
		list = append(list, t.Term)
	}
	return list
}

// OutOf says how many items there are, if not all were skimmed.
func (m *Matcher) OutOf(items int) { m.items = items }

// Skim notes which terms an item's words may have.
func (m *Matcher) Skim(id string, words []byte) {
	words = bytes.ToLower(words)
	var mask uint64
	for i, start := range m.starts {
		if bytes.Contains(words, start) {
			mask |= 1 << i
			m.counts[i]++
		}
	}
	if m.items++; bits.OnesCount64(mask) >= 2 {
		m.hits = append(m.hits, hit{id, mask})
	}
}

func (m *Matcher) mass(mask uint64) (mass float64) {
	const smallWorkspace = 30 // in which no word counts as common
	for i, t := range m.terms {
		if mask&(1<<i) != 0 {
			mass += t.Weight * (1 - math.Log(float64(max(m.counts[i], 1)))/math.Log(float64(m.items+smallWorkspace)))
		}
	}
	return mass
}

func (m *Matcher) isClear(mask uint64) bool {
	mass := m.mass(mask)
	return bits.OnesCount64(mask) >= 2 && mass >= minMass && (mass >= ampleMass || mass >= minShare*m.mass(math.MaxUint64))
}

// Candidates returns the ids that may match clearly, best first.
func (m *Matcher) Candidates() (ids []string) {
	hits := slices.DeleteFunc(m.hits, func(h hit) bool { return !m.isClear(h.mask) })
	slices.SortFunc(hits, func(a, b hit) int {
		return cmp.Or(cmp.Compare(m.mass(b.mask), m.mass(a.mask)), cmp.Compare(a.id, b.id))
	})
	for _, h := range hits[:min(len(hits), maxCandidates)] {
		ids = append(ids, h.id)
	}
	return ids
}

// Matches judges a candidate by its real terms.
func (m *Matcher) Matches(it *workspace.Item) bool {
	has := terms.Index(strings.Join(slices.Concat([]string{it.Text}, it.Tags, it.Evidence), "\n"))
	var mask uint64
	for i, t := range m.terms {
		if slices.Contains(has, t.Term) {
			mask |= 1 << i
		}
	}
	return m.isClear(mask)
}
