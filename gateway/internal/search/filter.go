package search

import (
	"math"
	"strings"

	"github.com/memo/memo/workspace"
)

// A mask marks slots, most often those that are ruled out.
type mask []bool

// A span is the keys from low up to, but without, high.
type span struct{ low, high string }

func exactly(key string) span { return span{key, key + "\x00"} }

// mask rules out what the filter does not select.
func (r *reader) mask(f *workspace.Filter) (mask, error) {
	out := make(mask, r.slots)
	for _, spans := range conditions(f) {
		selected := make(mask, r.slots)
		if err := r.mark(selected, spans...); err != nil {
			return nil, err
		}
		out.keepOnly(selected)
	}
	if f.Since.IsZero() && f.Until.IsZero() {
		return out, nil
	}
	until := int64(math.MaxInt64)
	if !f.Until.IsZero() {
		until = f.Until.UnixMicro()
	}
	selected := make(mask, r.slots)
	for _, s := range r.scopes {
		slots, err := r.slotsWhere(s, `SELECT doc FROM search_docs WHERE scope = $1 AND written >= $2 AND written < $3`, f.Since.UnixMicro(), until)
		if err != nil {
			return nil, err
		}
		for _, slot := range slots {
			selected[slot] = true
		}
	}
	out.keepOnly(selected)
	return out, nil
}

// conditions returns, for each field that is set, the keys that satisfy it.
func conditions(f *workspace.Filter) (all [][]span) {
	var types, tags, paths []span
	for _, t := range f.Types {
		types = append(types, exactly(typeFacet.key(string(t))))
	}
	for _, tag := range f.Tags {
		tags = append(tags, exactly(tagFacet.key(strings.ToLower(tag))))
	}
	for _, path := range f.Paths {
		key := pathFacet.key(strings.TrimSuffix(path, "/"))
		paths = append(paths, exactly(key), span{key + "/", key + string('/'+1)})
	}
	for _, spans := range [][]span{types, tags, paths} {
		if spans != nil {
			all = append(all, spans)
		}
	}
	for f, value := range map[facet]string{
		authorFacet: strings.ToLower(f.Author), agentFacet: strings.ToLower(f.Agent), repoFacet: f.Repo, environmentFacet: f.Environment,
	} {
		if value != "" {
			all = append(all, []span{exactly(f.key(value))})
		}
	}
	return all
}

// mark sets the slots that have any of the keys.
func (r *reader) mark(m mask, spans ...span) error {
	if err := r.loadBlocks(spans...); err != nil {
		return err
	}
	for _, s := range spans {
		list, err := r.postingsBetween(s.low, s.high)
		if err != nil {
			return err
		}
		for _, p := range list {
			m[p.doc] = true
		}
	}
	return nil
}

func (m mask) keepOnly(selected mask) {
	for slot, ok := range selected {
		m[slot] = m[slot] || !ok
	}
}

func (m mask) count() (n int) {
	for _, marked := range m {
		if marked {
			n++
		}
	}
	return n
}
