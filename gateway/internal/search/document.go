package search

import (
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
)

// A facet is something that an item is, rather than a word that it has. Its
// keys start with a control character, which no word does.
type facet byte

const (
	typeFacet facet = iota + 1
	tagFacet
	pathFacet
	symbolFacet
	authorFacet
	agentFacet
	repoFacet
	environmentFacet
	targetFacet // an item that this one has an edge to
	statusFacet // done or pending
)

const (
	done    = "done"
	pending = "pending"
)

const maxKeyBytes = 1000

func (f facet) key(value string) string {
	value = strings.ReplaceAll(value, "\x00", "")
	return string(rune(f)) + value[:min(len(value), maxKeyBytes)]
}

// A document is what the index keeps of an item.
type document struct {
	counts  map[string]int // by key: words and facets
	length  int            // in words
	session int64          // zero for none
}

func newDocument(it *workspace.Item) document {
	d := document{counts: map[string]int{}}
	if it.Session != "" {
		d.session = hash(it.AuthorID, it.Session)
	}
	d.addWords(it.Text)
	for _, tag := range it.Tags {
		d.addWords(tag)
		d.addFacet(tagFacet, strings.ToLower(tag))
	}
	d.addRefs(it.Refs())
	for _, edge := range it.Edges {
		d.addFacet(targetFacet, edge.To)
	}
	if it.Done {
		d.addFacet(statusFacet, done)
	}
	if it.Gate == workspace.GatePending {
		d.addFacet(statusFacet, pending)
	}
	d.addFacet(typeFacet, string(it.Type))
	d.addFacet(authorFacet, strings.ToLower(it.Author))
	d.addFacet(authorFacet, strings.ToLower(it.AuthorID))
	d.addFacet(agentFacet, strings.ToLower(it.Agent))
	d.addFacet(repoFacet, it.Repo)
	d.addFacet(environmentFacet, it.Environment)
	return d
}

// addRefs counts a path's words once, however many pieces of evidence name it.
func (d *document) addRefs(refs []codegraph.Ref) {
	for _, ref := range refs {
		if d.addFacet(pathFacet, ref.Path) {
			d.addWords(ref.Path)
		}
		if ref.Name != "" && d.addFacet(symbolFacet, ref.String()) {
			d.addWords(ref.Name)
		}
	}
}

func (d *document) addWords(text string) {
	for _, term := range terms.Index(text) {
		d.counts[term]++
		d.length++
	}
}

// addFacet reports whether the value is new to the document.
func (d *document) addFacet(f facet, value string) bool {
	key := f.key(value)
	if value == "" || d.counts[key] > 0 {
		return false
	}
	d.counts[key] = 1
	return true
}
