package retrieve

import (
	"math"
	"slices"
	"strings"

	"github.com/memo/memo/internal/terms"
)

const (
	maxQueryTerms = 24
	// kinShare is what a synonym counts for, or a term that only starts like the
	// query's, as config and configuration do.
	kinShare = 0.6
)

// phrase is a query in the index's terms.
type phrase struct {
	terms    []askedTerm
	total    float32 // of the terms' weights
	variants map[termID]variant
	sieve    [8]uint64 // the variants' ids, modulo its size, to spare most look-ups
	words    []string  // as typed
	forTests bool
}

type askedTerm struct {
	text   string
	weight float32
	found  bool // in the index, or in a candidate's source
}

// variant is a term of the index that stands for one of the query.
type variant struct {
	asked int
	share float32
}

func (x *searchIndex) parse(text string) *phrase {
	q := &phrase{variants: map[termID]variant{}, words: strings.FieldsFunc(text, isNotName)}
	for _, term := range first(terms.Query(strings.Join(q.words, " ")), maxQueryTerms) {
		x.addTerm(q, term)
		q.forTests = q.forTests || term == "test" || term == "exampl" || term == "spec"
	}
	return q
}

func (x *searchIndex) addTerm(q *phrase, term string) {
	asked := askedTerm{text: term}
	var frequency int32
	for i, other := range x.relatedTerms(term) {
		id, known := x.ids[other]
		if !known || len(x.postings[id]) == 0 {
			continue
		}
		share := float32(kinShare)
		if i == 0 {
			share = 1
		}
		if frequency == 0 {
			frequency = x.frequency[id]
		}
		if asked.found = true; share > q.variants[id].share {
			q.variants[id] = variant{len(q.terms), share}
			q.sieve[id/64%8] |= 1 << (id % 64)
		}
	}
	// The floor under the frequency keeps one odd word from outweighing the rest.
	all := float64(len(x.nodes))
	asked.weight = float32(math.Log1p(all / (float64(frequency) + 1 + all/500)))
	if isFiller(term) {
		asked.weight /= 5
	}
	q.terms, q.total = append(q.terms, asked), q.total+asked.weight
}

func (q *phrase) mayHave(id termID) bool { return q.sieve[id/64%8]&(1<<(id%64)) != 0 }

// relatedTerms returns a term, then those that may mean the same.
func (x *searchIndex) relatedTerms(term string) []string {
	relatedTerms := []string{term}
	for _, group := range synonyms {
		if strings.Contains(group, " "+term+" ") {
			relatedTerms = append(relatedTerms, strings.Fields(group)...)
		}
	}
	if len(term) < 4 || len(term) > 12 {
		return relatedTerms
	}
	for n := len(term) - 1; n >= max(4, len(term)/2); n-- {
		if !isStopWord(term[:n]) {
			relatedTerms = append(relatedTerms, term[:n])
		}
	}
	i, _ := slices.BinarySearch(x.vocabulary, term)
	for _, longer := range first(x.vocabulary[i:], 30) {
		if strings.HasPrefix(longer, term) && len(longer) <= len(term)+3 {
			relatedTerms = append(relatedTerms, longer)
		}
	}
	return relatedTerms
}

// isStopWord reports whether a word gives no term beside another. The index has
// such words, since they can be names.
func isStopWord(word string) bool { return len(terms.Index(word+" 0")) == 1 }

// synonyms are stems that programmers use for one another.
var synonyms = [...]string{
	" creat make new build generat construct ", " remov delet drop ", " get fetch read load ", " save store persist write ",
	" check valid verifi ", " run execut ", " start begin init ", " stop cancel abort ", " error err failur ",
	" sever multipl mani ", " combin merg compos ", " directori dir folder ", " databas db ", " messag msg ",
	" context ctx ", " environ env ", " argument arg ", " paramet param ", " permiss access ", " updat chang modifi ",
}

// isFiller reports whether a term says that code is wanted, rather than which.
func isFiller(term string) bool {
	switch term {
	case "code", "function", "method", "class", "file", "implement", "defin", "logic", "work", "happen", "helper", "way", "find",
		"someth", "after", "befor", "one", "onc", "use", "return":
		return true
	}
	return false
}

// unknownWords returns the words that nothing searched has.
func (q *phrase) unknownWords() []string {
	var unknown []string
	for _, word := range first(q.words, 2*maxQueryTerms) {
		own := terms.Query(word)
		asked, found := false, false
		for _, t := range q.terms {
			if slices.Contains(own, t.text) {
				asked, found = true, found || t.found || isFiller(t.text)
			}
		}
		if asked && !found && !slices.Contains(unknown, word) {
			unknown = append(unknown, word)
		}
	}
	return unknown
}
