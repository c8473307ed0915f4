// Package match ranks the items that the gateway cannot: captures, and the copy's while
// it is away. It scores words and nearness of code as the gateway does, and leaves out
// embeddings and the lift from sessions and edges. It keeps no index: a query reads
// every item.
package match

import (
	"cmp"
	"slices"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/bm25"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

// Source is what to rank.
type Source struct {
	// Each visits the items, newest first.
	Each func(visit func(*workspace.Item) bool) error
	// Ranked are the gateway's hits for the same query, and Unseen counts its other
	// items. They only set how rare a word is, so that the two sets of scores compare.
	Ranked []api.Hit
	Unseen func() int
}

// Search answers as POST W/search does.
func Search(items Source, q api.Search, now time.Time) (api.Hits, error) {
	docs, err := score(items, q.Query, q.Near, q.Filter.Match, now)
	hits := best(docs)
	hits = hits[min(q.Offset, len(hits)):]
	return api.Hits{Hits: asHits(hits[:min(q.Limit, len(hits))]), More: len(hits) > q.Limit}, err
}

// Gather answers as POST W/candidates does.
func Gather(items Source, g api.Gather, now time.Time) (api.Candidates, error) {
	empty := true
	docs, err := score(items, g.Task, g.Near, func(it *workspace.Item) bool {
		empty = empty && it.Type == workspace.Observation
		return !it.Done && (g.Task != "" || it.Gate != workspace.GatePending)
	}, now)
	matches := best(docs)
	sent := slices.Clone(matches[:min(g.Matches, len(matches))])
	for _, d := range sent {
		d.sent = true
	}
	wanted, taken := len(matches), map[workspace.Type]int{}
	for _, d := range docs {
		kind, limit := d.item.Type, g.Standing
		if !rank.IsStanding(kind) {
			kind, limit = "", g.Recent
		}
		if limit <= 0 || d.item.Gate == workspace.GatePending || d.item.Type == workspace.Observation {
			continue
		}
		if d.parts.Score() == 0 {
			wanted++
		}
		if taken[kind]++; taken[kind] <= limit && !d.sent {
			sent = append(sent, d)
		}
	}
	return api.Candidates{Hits: asHits(sent), Unsent: wanted - len(sent), Empty: empty}, err
}

type document struct {
	item   *workspace.Item
	length int
	counts map[string]int // of the query's words and places
	parts  rank.Parts
	sent   bool
}

// corpus counts what a query needs to know of all the items.
type corpus struct {
	docs, length int
	having       map[string]int // documents, by word or place
}

// place keeps a path from being taken for a word.
func place(name string) string { return "\x00" + name }

// score returns the eligible items, newest first.
func score(items Source, query string, near map[string]float64, eligible func(*workspace.Item) bool, now time.Time) (docs []*document, err error) {
	words := bm25.Words(query)
	c := corpus{having: map[string]int{}}
	for _, word := range words {
		c.having[word.Term] = 0
	}
	for name := range near {
		c.having[place(name)] = 0
	}
	ranked := map[string]bool{}
	for i := range items.Ranked {
		ranked[items.Ranked[i].Item.ID] = true
	}
	err = items.Each(func(it *workspace.Item) bool {
		if it.Gate != workspace.GateRejected && !ranked[it.ID] {
			if d := c.add(it); eligible(it) {
				docs = append(docs, d)
			}
		}
		return true
	})
	if len(docs) == 0 {
		return nil, err
	}
	var rivals []*document
	for i := range items.Ranked {
		rivals = append(rivals, c.add(&items.Ranked[i].Item))
	}
	if items.Unseen != nil {
		unseen := items.Unseen()
		c.docs, c.length = c.docs+unseen, c.length+unseen*c.length/c.docs
	}
	var top float64
	for _, d := range slices.Concat(docs, rivals) {
		d.parts = rank.Parts{Type: rank.TypeWeight(d.item.Type), Age: rank.AgeWeight(d.item.Type, d.item.Time, now), State: 1}
		c.weigh(d, words, near)
		top = max(top, d.parts.Text)
	}
	scale := bm25.Scale(words, c.docs, top)
	for _, d := range docs {
		if d.parts.Text > 0 {
			d.parts.Text /= scale
		}
	}
	return docs, err
}

func (c *corpus) add(it *workspace.Item) *document {
	d := &document{item: it, counts: map[string]int{}}
	count := func(key string) {
		if _, asked := c.having[key]; asked {
			if d.counts[key]++; d.counts[key] == 1 {
				c.having[key]++
			}
		}
	}
	texts := slices.Concat([]string{it.Text}, it.Tags, it.Paths())
	for _, path := range it.Paths() {
		count(place(path))
	}
	for _, ref := range it.Refs() {
		if ref.Name != "" {
			count(place(ref.String()))
			texts = append(texts, ref.Name)
		}
	}
	for _, text := range texts {
		for _, term := range terms.Index(text) {
			count(term)
			d.length++
		}
	}
	c.docs, c.length = c.docs+1, c.length+d.length
	return d
}

func (c *corpus) weigh(d *document, words []terms.Weighted, near map[string]float64) {
	relativeLength := float64(d.length) * float64(c.docs) / float64(max(c.length, 1))
	for _, word := range words {
		if n := d.counts[word.Term]; n > 0 {
			d.parts.Text += word.Weight * bm25.Rarity(c.having[word.Term], c.docs) * bm25.Frequency(float64(n), relativeLength)
		}
	}
	for key := range d.counts {
		if key[0] == 0 {
			d.parts.Code = max(d.parts.Code, rank.Nearness(near[key[1:]], c.having[key]))
		}
	}
}

func best(docs []*document) []*document {
	matches := slices.DeleteFunc(slices.Clone(docs), func(d *document) bool { return d.parts.Score() == 0 })
	slices.SortStableFunc(matches, func(a, b *document) int { return cmp.Compare(b.parts.Score(), a.parts.Score()) })
	return matches
}

func asHits(docs []*document) []api.Hit {
	hits := make([]api.Hit, len(docs))
	for i, d := range docs {
		hits[i] = api.Hit{Item: *d.item, Score: d.parts.Score(), Parts: d.parts}
	}
	return hits
}
