package rank

import (
	"slices"
	"strings"

	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
)

// filter rules out what f does not select.
func (k *Ranking) filter(f *workspace.Filter) {
	for _, spans := range conditions(f) {
		k.keepOnly(k.eligible(spans...))
	}
	if !f.Since.IsZero() || !f.Until.IsZero() {
		k.keepOnly(k.index.Between(f.Since, f.Until))
	}
}

// conditions returns, for each field that is set, the keys that satisfy it.
func conditions(f *workspace.Filter) (all [][]search.Span) {
	var types, tags, paths []search.Span
	for _, t := range f.Types {
		types = append(types, typeFacet.Is(string(t)))
	}
	for _, tag := range f.Tags {
		tags = append(tags, tagFacet.Is(strings.ToLower(tag)))
	}
	for _, path := range f.Paths {
		path = strings.TrimSuffix(path, "/")
		paths = append(paths, pathFacet.Is(path), pathFacet.Under(path))
	}
	for _, spans := range [][]search.Span{types, tags, paths} {
		if spans != nil {
			all = append(all, spans)
		}
	}
	for facet, value := range map[search.Facet]string{
		authorFacet: strings.ToLower(f.Author), agentFacet: strings.ToLower(f.Agent), repoFacet: f.Repo, environmentFacet: f.Environment,
	} {
		if value != "" {
			all = append(all, []search.Span{facet.Is(value)})
		}
	}
	return all
}

func (k *Ranking) keepOnly(selected []int) {
	out := slices.Repeat([]bool{true}, len(k.out))
	for _, slot := range selected {
		out[slot] = k.out[slot]
	}
	k.out = out
}

// ruleOut rules out the items that have any of the keys.
func (k *Ranking) ruleOut(spans ...search.Span) {
	k.index.Each(spans, func(_, slot int) { k.out[slot] = true })
}

// eligible returns the items that have any of the keys and are not ruled out.
func (k *Ranking) eligible(spans ...search.Span) (slots []int) {
	k.index.Each(spans, func(_, slot int) {
		if !k.out[slot] {
			slots = append(slots, slot)
		}
	})
	return slots
}

func count(marks []bool) (n int) {
	for _, marked := range marks {
		if marked {
			n++
		}
	}
	return n
}
