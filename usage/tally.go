package usage

import (
	"slices"

	"github.com/memo/memo/usage/internal/transcript"
)

// byModel is tokens by the name of their model.
type byModel map[string]transcript.Tokens

func (m byModel) add(model string, used transcript.Tokens) {
	if used.Sum() > 0 {
		m[model] = m[model].Plus(used)
	}
}

// beyond is what m has more of than other.
func (m byModel) beyond(other byModel) byModel {
	rest := byModel{}
	for model, used := range m {
		rest.add(model, used.Beyond(other[model]))
	}
	return rest
}

func (m byModel) covers(other byModel) bool { return len(other.beyond(m)) == 0 }

func (m byModel) sum() (n int64) {
	for _, used := range m {
		n += used.Sum()
	}
	return n
}

// A run is a stretch of a session that ends with the harness's own totals.
type run struct {
	*transcript.Totals
	session   *history
	responses []transcript.Entry
	last      string // the id of the main thread's latest response
}

// A census knows which sessions hold each response, and which runs may have
// inherited one another's totals.
type census struct {
	holders  map[string][]*history // first seen first
	highest  map[string]transcript.Tokens
	lineages map[int64][]run // by Totals.Start
}

// tally returns what each session used. A response that forks copied counts in
// the session seen first. On top come the calls that only Claude Code's totals
// know of, such as compaction.
func tally(histories []*history) []byModel {
	c := census{map[string][]*history{}, map[string]transcript.Tokens{}, map[int64][]run{}}
	runs := make([][]run, len(histories))
	for i, h := range histories {
		for _, entry := range h.entries {
			c.holders[entry.ID] = append(c.holders[entry.ID], h)
			c.highest[entry.ID] = c.highest[entry.ID].Max(entry.Tokens)
		}
		runs[i] = h.runs()
		for _, r := range runs[i] {
			c.lineages[r.Start] = append(c.lineages[r.Start], r)
		}
	}
	used := make([]byModel, len(histories))
	for i, h := range histories {
		used[i] = byModel{}
		for _, entry := range h.entries {
			if c.holders[entry.ID][0] == h {
				used[i].add(entry.Model, c.highest[entry.ID])
			}
		}
		for n, r := range runs[i] {
			for model, tokens := range c.unlisted(r, runs[i][:n]) {
				used[i].add(model, tokens)
			}
		}
	}
	return used
}

// runs splits a session at its checkpoints. Responses after the last are in none.
func (h *history) runs() []run {
	var runs []run
	var open, subagents []transcript.Entry
	var last string
	var resumed []int64 // when the main thread next spoke, for each run after which it did
	for _, entry := range h.entries {
		switch {
		case entry.Totals != nil:
			runs, open = append(runs, run{entry.Totals, h, open, last}), nil
		case entry.Subagent:
			subagents = append(subagents, entry)
		default:
			open, last = append(open, entry), entry.ID
			for len(resumed) < len(runs) {
				resumed = append(resumed, entry.At)
			}
		}
	}
	// Subagents write to files of their own, so only time places them.
	for _, entry := range subagents {
		n := 0
		for n < len(resumed) && resumed[n] > 0 && entry.At > resumed[n] {
			n++
		}
		if n < len(runs) {
			runs[n].responses = append(runs[n].responses, entry)
		}
	}
	return runs
}

// unlisted is what a run's totals hold beyond its responses and the totals that
// it began with: those of the session's run before, or of the one it forked from.
func (c census) unlisted(r run, earlier []run) byModel {
	totals := byModel(r.Models)
	if n := len(earlier) - 1; n >= 0 && earlier[n].Start == r.Start && totals.covers(earlier[n].Models) {
		return totals.beyond(earlier[n].Models).beyond(c.listed(r, nil))
	}
	// A fork does not name its parent. Of the runs that it could follow, take
	// the one that leaves the least unexplained.
	var least byModel
	forked := false
	for _, parent := range c.lineages[r.Start] {
		if r.Start == 0 || parent.session == r.session || !parent.precedes(r) || !totals.covers(parent.Models) {
			continue
		}
		forked = true
		if c.divergedBefore(parent, r) {
			continue
		}
		gained, listed := totals.beyond(parent.Models), c.listed(r, parent.session)
		if rest := gained.beyond(listed); gained.covers(listed) && (least == nil || rest.sum() < least.sum()) {
			least = rest
		}
	}
	if forked {
		return least
	}
	return totals.beyond(c.listed(r, nil))
}

func (r run) precedes(other run) bool {
	return r.Elapsed < other.Elapsed || r.Elapsed == other.Elapsed && r.session.Created.Before(other.session.Created)
}

// divergedBefore reports whether fork copied some of parent's history, but not
// up to its end.
func (c census) divergedBefore(parent, fork run) bool {
	shared := func(e transcript.Entry) bool { return slices.Contains(c.holders[e.ID], parent.session) }
	return !slices.Contains(c.holders[parent.last], fork.session) && slices.ContainsFunc(fork.responses, shared)
}

// listed adds up the responses that a run paid for: not those copied from
// parent, nor those copied from anywhere before its count began.
func (c census) listed(r run, parent *history) byModel {
	sum := byModel{}
	for _, entry := range r.responses {
		holders := c.holders[entry.ID]
		predates := len(holders) > 1 && entry.At > 0 && entry.At < r.Start
		if !predates && !slices.Contains(holders, parent) {
			sum.add(entry.Model, c.highest[entry.ID])
		}
	}
	return sum
}
