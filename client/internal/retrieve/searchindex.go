package retrieve

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/internal/terms"
)

// fields is the set of places in which a symbol has a term.
type fields uint8

const (
	inName fields = 1 << iota
	inOwner
	inFileName
	inFolders
	inDoc
	inSignature
	joined // the term is a whole identifier of several parts
)

// weight counts the best field in full, and a little of the others.
func (f fields) weight() float32 {
	var best, sum float32
	for i, w := range [...]float32{1, 0.7, 0.7, 0.4, 0.7, 0.25} {
		if f&(1<<i) != 0 {
			best, sum = max(best, w), sum+w
		}
	}
	return best + (sum-best)/8
}

type termID int32

type occurrence struct {
	term   termID
	fields fields
}

// isBeyondSignature is false of a term that only the signature has.
func (o occurrence) isBeyondSignature() bool { return o.fields&^joined != inSignature }

// searchIndex finds symbols by the terms of their names, paths, doc lines and signatures.
type searchIndex struct {
	nodes       []*node
	ids         map[string]termID
	vocabulary  []string     // sorted
	occurrences []occurrence // of node i at starts[i]:starts[i+1]
	starts      []int32
	postings    [][]int32 // by term: the nodes where it counts most, at most maxPostings
	frequency   []int32   // by term: how many nodes have it outside their signature
}

// maxPostings bounds the work for a common term. Such a term still counts for
// every symbol that a rarer one brings up.
const maxPostings = 1000

func newSearchIndex(c *catalog) *searchIndex {
	b := searchBuilder{searchIndex: &searchIndex{nodes: c.nodes, ids: map[string]termID{}, starts: []int32{0}}, words: map[string][]occurrence{}}
	for _, n := range c.nodes {
		b.addNode(n)
	}
	b.invert()
	slices.Sort(b.vocabulary)
	return b.searchIndex
}

type searchBuilder struct {
	*searchIndex
	words map[string][]occurrence // stemming is the cost, and words repeat
	last  []int                   // by term: one past its latest occurrence
}

func (b *searchBuilder) addNode(n *node) {
	// A file stands for itself only if no symbol does.
	if n != nil && (n.Name != "" || len(n.file.symbols) == 0) {
		dir, name := path.Split(n.Path)
		b.addText(n.shortName(), inName)
		b.addText(strings.TrimSuffix(n.Name, n.shortName()), inOwner)
		b.addText(strings.TrimSuffix(name, path.Ext(name)), inFileName)
		b.addText(dir, inFolders)
		b.addText(n.Doc, inDoc)
		b.addText(n.Signature, inSignature)
	}
	b.starts = append(b.starts, int32(len(b.occurrences)))
}

func (b *searchBuilder) addText(text string, field fields) {
	start := int(b.starts[len(b.starts)-1])
	for word := range strings.FieldsFuncSeq(text, isNotName) {
		for _, o := range b.termsOf(word) {
			term := o.term
			if b.last[term] <= start {
				b.occurrences = append(b.occurrences, o)
				b.last[term] = len(b.occurrences)
			}
			b.occurrences[b.last[term]-1].fields |= field
		}
	}
}

func isNotName(r rune) bool { return !isNameRune(r) }

func (b *searchBuilder) termsOf(word string) []occurrence {
	ids, known := b.words[word]
	if known {
		return ids
	}
	all := terms.Index(word)
	for _, term := range all {
		id, known := b.ids[term]
		if !known {
			id = termID(len(b.ids))
			b.ids[term], b.last, b.vocabulary = id, append(b.last, 0), append(b.vocabulary, term)
		}
		ids = append(ids, occurrence{term: id})
	}
	if last := len(all) - 1; last > 0 && all[0] != all[last] && strings.HasPrefix(all[last], all[0][:len(all[0])-1]) {
		ids[last].fields = joined
	}
	b.words[word] = ids
	return ids
}

func (b *searchBuilder) invert() {
	type posting struct {
		node   int32
		impact float32
	}
	lists := make([][]posting, len(b.ids))
	b.frequency = make([]int32, len(b.ids))
	for i, n := range b.nodes {
		for _, o := range b.occurrencesOf(int32(i)) {
			if o.isBeyondSignature() {
				b.frequency[o.term]++
			}
			// Nodes come best first, so a full list wants no more weak matches.
			if len(lists[o.term]) < maxPostings || o.fields&^(inSignature|inFolders|joined) != 0 {
				lists[o.term] = append(lists[o.term], posting{int32(i), o.fields.weight() * n.weight * n.tier().factor()})
			}
		}
	}
	b.postings = make([][]int32, len(lists))
	for term, list := range lists {
		if len(list) > maxPostings {
			slices.SortFunc(list, func(a, b posting) int { return cmp.Or(cmp.Compare(b.impact, a.impact), cmp.Compare(a.node, b.node)) })
		}
		b.postings[term] = make([]int32, min(len(list), maxPostings))
		for i := range b.postings[term] {
			b.postings[term][i] = list[i].node
		}
	}
}

func (x *searchIndex) occurrencesOf(node int32) []occurrence {
	return x.occurrences[x.starts[node]:x.starts[node+1]]
}
