package retrieve

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/memo/memo/workspace/terms"
)

const (
	maxQueryTerms = 24
	// kinShare is what a term counts for that only starts like the query's, as
	// config and configuration do.
	kinShare = 0.6
	// cutoff is the share of the best score under which a match is noise.
	cutoff = 0.3
)

type match struct {
	node  *node
	score float32
}

type found struct {
	matches []match  // best first
	unknown []string // words of the query that nothing has
}

// query is a phrase in the index's terms.
type query struct {
	weights  []float32 // of each term asked for
	total    float32
	variants map[termID]variant
	words    map[string]bool // as typed
	forTests bool
}

// variant is a term of the index that stands for one of the query.
type variant struct {
	asked int
	share float32
}

func (x *searchIndex) find(text string, limit int) found {
	q, unknown := x.parse(text)
	var candidates []int32
	for term := range q.variants {
		candidates = append(candidates, x.postings[term]...)
	}
	slices.Sort(candidates)
	var best []match
	for _, i := range slices.Compact(candidates) {
		m := match{x.nodes[i], x.score(q, i)}
		if len(best) < limit || m.score > best[limit-1].score {
			at, _ := slices.BinarySearchFunc(best, m, func(a, b match) int {
				return cmp.Or(cmp.Compare(b.score, a.score), compareNodes(a.node, b.node))
			})
			best = first(slices.Insert(best, at, m), limit)
		}
	}
	if len(best) > 0 {
		floor := best[0].score * cutoff
		best = slices.DeleteFunc(best, func(m match) bool { return m.score <= floor })
	}
	return found{best, unknown}
}

func (x *searchIndex) parse(text string) (q *query, unknown []string) {
	q = &query{variants: map[termID]variant{}, words: map[string]bool{}}
	words := strings.FieldsFunc(text, isNotName)
	asked := first(terms.Query(strings.Join(words, " ")), maxQueryTerms)
	matched := map[string]bool{}
	for _, term := range asked {
		matched[term] = x.addTerm(q, term)
		q.forTests = q.forTests || term == "test" || term == "exampl" || term == "spec"
	}
	for _, word := range words {
		q.words[word] = true
		own := terms.Query(word)
		if len(own) > 0 && slices.Contains(asked, own[0]) && !isFiller(own[0]) && !slices.Contains(unknown, word) &&
			!slices.ContainsFunc(own, func(term string) bool { return matched[term] }) {
			unknown = append(unknown, word)
		}
	}
	return q, unknown
}

// addTerm reports whether the index has the term or its kin.
func (x *searchIndex) addTerm(q *query, term string) bool {
	frequency, known := int32(0), false
	add := func(other string, share float32) {
		id, ok := x.ids[other]
		if !ok {
			return
		}
		if share == 1 || frequency == 0 {
			frequency = x.frequency[id]
		}
		if known = true; share > q.variants[id].share {
			q.variants[id] = variant{len(q.weights), share}
		}
	}
	add(term, 1)
	if len(term) >= 4 && len(term) <= 12 {
		for n := len(term) - 1; n >= max(4, len(term)/2); n-- {
			add(term[:n], kinShare)
		}
		i, _ := slices.BinarySearch(x.vocabulary, term)
		for _, longer := range first(x.vocabulary[i:], 30) {
			if longer != term && strings.HasPrefix(longer, term) && len(longer) <= len(term)+3 {
				add(longer, kinShare)
			}
		}
	}
	weight := float32(math.Log(1 + float64(len(x.nodes))/float64(frequency+1+int32(len(x.nodes)/500))))
	if isFiller(term) {
		weight /= 5
	}
	q.weights, q.total = append(q.weights, weight), q.total+weight
	return known
}

// isFiller reports whether a term says that code is wanted, rather than which.
func isFiller(term string) bool {
	switch term {
	case "code", "function", "method", "class", "file", "implement", "defin", "logic", "work", "happen", "helper", "way", "find", "someth":
		return true
	}
	return false
}

// score rewards rare terms in strong fields, the share of the query that the
// symbol covers, and the share of the symbol's name that the query covers.
func (x *searchIndex) score(q *query, i int32) float32 {
	var strength [maxQueryTerms]float32
	var nameParts float32
	for _, o := range x.occurrencesOf(i) {
		if v, ok := q.variants[o.term]; ok {
			strength[v.asked] = max(strength[v.asked], v.share*o.fields.weight())
			if o.fields&inName != 0 {
				nameParts += v.share
			}
		}
	}
	var sum, covered float32
	for asked, weight := range q.weights {
		sum += weight * strength[asked]
		covered += weight * min(1, 2*strength[asked])
	}
	n := x.nodes[i]
	score := sum * (0.3 + covered/q.total) * (1 + 0.3*min(1, nameParts/float32(max(1, x.nameTerms[i])))) * n.weight
	if name := n.shortName(); q.words[name] && looksLikeCode(name) {
		score *= 1.5
	}
	if q.forTests && (n.file.tier == test || n.file.tier == example) {
		return score * 1.5
	}
	return score * n.file.tier.factor()
}
