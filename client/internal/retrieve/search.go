package retrieve

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// shortlist is how many of the index's best are then scored on their source.
	shortlist = 60
	// cutoff is the share of the best score under which a match is noise.
	cutoff = 0.3

	commentStrength = 0.45 // of a term in the rest of the doc comment
	bodyStrength    = 0.3
	maxScanned      = 4000 // bytes of a body, and half as many of a comment
)

// strengths says how well a symbol has each term of a phrase, from 0 to about 1.
type strengths [maxQueryTerms]float32

type match struct {
	node  *node
	score float32
}

func compareMatches(a, b match) int {
	return cmp.Or(cmp.Compare(b.score, a.score), compareNodes(a.node, b.node))
}

// find returns the symbols that match a phrase best, and the words that it could not find.
func (a *answer) find(text string, limit int) (best []*node, unknown []string) {
	x := a.search()
	q := x.parse(text)
	matches := x.shortlist(q)
	for i, m := range matches {
		has, prior := x.assess(q, m.node)
		comment := a.comment(m.node)
		q.credit(&has, comment[:min(len(comment), maxScanned/2)], commentStrength)
		if len(m.node.members) == 0 {
			body := a.text(m.node)
			q.credit(&has, body[:min(len(body), maxScanned)], bodyStrength)
		}
		matches[i].score = q.score(&has) * prior
	}
	slices.SortFunc(matches, compareMatches)
	renamed := map[*node]bool{} // these would repeat a better match
	for _, m := range matches {
		if len(best) < limit && m.score > matches[0].score*cutoff && !renamed[m.node] {
			best, renamed[a.aliased(m.node)] = append(best, m.node), true
		}
	}
	return best, q.unknownWords()
}

func (x *searchIndex) shortlist(q *phrase) []match {
	var candidates []int32
	for term := range q.variants {
		candidates = append(candidates, x.postings[term]...)
	}
	slices.Sort(candidates)
	var best []match
	for _, i := range slices.Compact(candidates) {
		has, prior := x.assess(q, x.nodes[i])
		if m := (match{x.nodes[i], q.score(&has) * prior}); len(best) < shortlist || m.score > best[shortlist-1].score {
			at, _ := slices.BinarySearchFunc(best, m, compareMatches)
			best = first(slices.Insert(best, at, m), shortlist)
		}
	}
	return best
}

// assess returns what the index knows of a symbol's match. The prior holds its
// centrality, and how much of its name and its file's name the phrase covers:
// "queue" means Queue sooner than MutableQueue.
func (x *searchIndex) assess(q *phrase, n *node) (has strengths, prior float32) {
	var name, home coverage
	for _, o := range x.occurrencesOf(n.id) {
		var v variant
		if q.mayHave(o.term) {
			v = q.variants[o.term]
			has[v.asked] = max(has[v.asked], v.share*o.fields.weight())
		}
		name.add(o.fields&(inName|joined) == inName, v.share)
		home.add(o.fields&(inOwner|inFileName) != 0 && o.fields&joined == 0, v.share)
	}
	prior = n.weight * (1 + 0.3*name.share()) * (1 + 0.25*home.share())
	if n.Kind == "type" || n.Kind == "interface" {
		prior *= 0.85 // a phrase more often asks for behaviour
	}
	if short := n.shortName(); slices.Contains(q.words, short) && looksLikeCode(short) {
		prior *= 1.5
	}
	if q.forTests && (n.tier() == test || n.tier() == example) {
		return has, prior * 1.5
	}
	return has, prior * n.tier().factor()
}

// coverage is the share of a name's parts that a phrase has.
type coverage struct{ parts, matched float32 }

func (c *coverage) add(isPart bool, share float32) {
	if isPart {
		c.parts, c.matched = c.parts+1, c.matched+share
	}
}

func (c coverage) share() float32 { return c.matched / max(1, c.parts) }

// score rewards rare terms in strong places, and a match that covers the phrase.
func (q *phrase) score(has *strengths) float32 {
	var sum, covered float32
	for i, t := range q.terms {
		sum += t.weight * has[i]
		covered += t.weight * min(1, 2*has[i])
	}
	return sum * (0.3 + covered/q.total)
}

// credit raises the strength of the terms that start a word of text.
func (q *phrase) credit(has *strengths, text string, strength float32) {
	lower := ""
	for i, t := range q.terms {
		stem := strings.TrimSuffix(t.text, "i") // retri is the stem of retry
		if has[i] >= strength || len(stem) < 3 {
			continue
		}
		if lower == "" {
			lower = lowerASCII(text)
		}
		for at := 0; ; at++ {
			offset := strings.Index(lower[at:], stem)
			if offset < 0 {
				break
			}
			if at += offset; at == 0 || text[at] != lower[at] || lower[at-1] < 'a' || lower[at-1] > 'z' {
				has[i], q.terms[i].found = strength, true
				break
			}
		}
	}
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(s string) string {
	b := []byte(s)
	for i, c := range b {
		if c >= 'A' && c <= 'Z' {
			b[i] = c | 0x20
		}
	}
	return string(b)
}
