package usage

import (
	"cmp"
	"maps"
	"slices"
)

// byModel is tokens by the name of their model.
type byModel map[string]Tokens

func (m byModel) add(model string, used Tokens) {
	if used.Sum() > 0 {
		m[model] = m[model].Plus(used)
	}
}

// beyond is what m has more of than other.
func (m byModel) beyond(other byModel) byModel {
	rest := byModel{}
	for model, used := range m {
		rest.add(model, used.beyond(other[model]))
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

// A charge is tokens that one model took at one speed.
type charge struct {
	model, speed string
	Tokens
	usd float64 // what the harness billed for them, or 0 if it did not say
}

// A run is a stretch of a session that ends with the harness's own totals. Totals
// and responses may spell one model differently, so they are compared by base name.
type run struct {
	*Totals
	used      byModel
	usd       map[string]float64
	session   *history
	responses []Entry
	last      string // the id of the main thread's latest response
}

// A tallier knows which sessions hold each response, and which runs may have
// inherited their totals from one another.
type tallier struct {
	holders  map[string][]*history // by response; the session that made it comes first
	merged   map[string]*Entry
	lineages map[int64][]run    // by Totals.Start
	billed   map[string]float64 // dollars, by response
	bases    map[string]string  // the base names worked out so far
}

// tally returns what each session used. A response that forks copied counts in
// the session that made it, or else the one seen first. On top come the calls that
// only the harness's own totals show, such as compaction.
func tally(histories []*history) [][]charge {
	c := tallier{map[string][]*history{}, map[string]*Entry{}, map[int64][]run{}, map[string]float64{}, map[string]string{}}
	c.index(histories, false)
	c.index(histories, true)
	runs := make([][]run, len(histories))
	for i, h := range histories {
		runs[i] = h.runs()
		for _, r := range runs[i] {
			c.lineages[r.Start] = append(c.lineages[r.Start], r)
		}
	}
	used := make([][]charge, len(histories))
	for i := range histories {
		for n, r := range runs[i] {
			if before, paid, known := c.start(r, runs[i][:n]); known {
				used[i] = append(used[i], c.settle(r, before, paid)...)
			}
		}
	}
	for i, h := range histories {
		for _, entry := range h.entries {
			if e := c.merged[entry.ID]; c.holders[e.ID][0] == h && e.Sum() > 0 {
				used[i] = append(used[i], charge{e.Model, e.Speed, e.Tokens, cmp.Or(e.USD, c.billed[e.ID])})
			}
		}
	}
	return used
}

func (c tallier) index(histories []*history, replayed bool) {
	for _, h := range histories {
		for _, entry := range h.entries {
			if entry.Replayed != replayed {
				continue
			}
			c.holders[entry.ID] = append(c.holders[entry.ID], h)
			if first := c.merged[entry.ID]; first != nil {
				first.merge(entry)
			} else {
				c.merged[entry.ID] = new(entry)
			}
		}
	}
}

func (c tallier) base(model string) string {
	if _, known := c.bases[model]; !known {
		c.bases[model] = BaseModel(model)
	}
	return c.bases[model]
}

func newRun(totals *Totals, h *history, responses []Entry, last string) run {
	r := run{totals, byModel{}, map[string]float64{}, h, responses, last}
	for model, tokens := range totals.Models {
		base := BaseModel(model)
		r.used.add(base, tokens)
		r.usd[base] += totals.USD[model]
	}
	return r
}

// runs splits a session at its checkpoints. Responses after the last are in none.
func (h *history) runs() []run {
	var runs []run
	var open, subagents []Entry
	var last string
	var resumed []int64 // when the main thread next spoke, for each run after which it did
	for _, entry := range h.entries {
		switch {
		case entry.Totals != nil:
			runs, open = append(runs, newRun(entry.Totals, h, open, last)), nil
		case entry.Subagent:
			subagents = append(subagents, entry)
		case entry.Aside:
			open = append(open, entry)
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

// start finds the run whose totals r began with, and the responses that r paid for
// since. That run is the session's previous one, or the one that r forked from. It is
// not known for a fork that follows none of its parent's checkpoints.
func (c tallier) start(r run, earlier []run) (before run, paid []Entry, known bool) {
	if n := len(earlier) - 1; n >= 0 && earlier[n].Start == r.Start && r.used.covers(earlier[n].used) {
		return earlier[n], c.paidFor(r, nil), true
	}
	// A fork does not name its parent. Of the runs that it could follow, take
	// the one that leaves the least unexplained.
	var least int64
	forked := false
	for _, parent := range c.lineages[r.Start] {
		if r.Start == 0 || parent.session == r.session || !parent.precedes(r) || !r.used.covers(parent.used) {
			continue
		}
		forked = true
		if c.divergedBefore(parent, r) {
			continue
		}
		responses := c.paidFor(r, parent.session)
		gained, listed := r.used.beyond(parent.used), c.addUp(r, responses)
		if rest := gained.beyond(listed).sum(); gained.covers(listed) && (!known || rest < least) {
			before, paid, known, least = parent, responses, true, rest
		}
	}
	if forked {
		return before, paid, known
	}
	return run{}, c.paidFor(r, nil), true
}

// settle shares what the harness billed for a run among its responses, and returns
// the calls that its totals hold beyond them.
func (c tallier) settle(r, before run, paid []Entry) (unlisted []charge) {
	listed := c.addUp(r, paid)
	for base, gained := range r.used.beyond(before.used) {
		responses := slices.DeleteFunc(slices.Clone(paid), func(e Entry) bool { return c.billedAs(r, e) != base })
		// The bill counts only if it is for exactly these responses, from this model.
		var perToken float64
		relayed := slices.ContainsFunc(responses, func(e Entry) bool { return c.base(e.Model) != base })
		if !relayed && listed[base].beyond(gained).Sum() == 0 && (before.usd[base] > 0 || before.used[base].Sum() == 0) {
			perToken = max(r.usd[base]-before.usd[base], 0) / float64(gained.Sum())
		}
		for _, e := range responses {
			c.billed[e.ID] = cmp.Or(c.billed[e.ID], perToken*float64(e.Sum()))
		}
		if rest := gained.beyond(listed[base]); rest.Sum() > 0 {
			unlisted = append(unlisted, charge{model: c.nameOf(r, base), Tokens: rest, usd: perToken * float64(rest.Sum())})
		}
	}
	return unlisted
}

// billedAs is the base name under which a run's totals hold a response.
func (c tallier) billedAs(r run, e Entry) string {
	if _, ok := r.used[c.base(e.Model)]; !ok && e.Requested != "" {
		return c.base(e.Requested)
	}
	return c.base(e.Model)
}

// nameOf spells a model as the session's responses do, or else as its totals do.
func (c tallier) nameOf(r run, base string) string {
	for _, e := range r.session.entries {
		if c.base(e.Model) == base {
			return e.Model
		}
	}
	names := slices.Sorted(maps.Keys(r.Models))
	return names[slices.IndexFunc(names, func(name string) bool { return c.base(name) == base })]
}

func (r run) precedes(other run) bool {
	return r.Elapsed < other.Elapsed || r.Elapsed == other.Elapsed && r.session.Created.Before(other.session.Created)
}

// divergedBefore reports whether fork copied some of parent's history, but not
// up to its end.
func (c tallier) divergedBefore(parent, fork run) bool {
	shared := func(e Entry) bool { return slices.Contains(c.holders[e.ID], parent.session) }
	return !slices.Contains(c.holders[parent.last], fork.session) && slices.ContainsFunc(fork.responses, shared)
}

// paidFor returns the responses that a run paid for: not those copied from
// parent, nor those copied from anywhere before its count began.
func (c tallier) paidFor(r run, parent *history) (paid []Entry) {
	for _, entry := range r.responses {
		holders := c.holders[entry.ID]
		predates := len(holders) > 1 && entry.At > 0 && entry.At < r.Start
		if !predates && !slices.Contains(holders, parent) {
			paid = append(paid, *c.merged[entry.ID])
		}
	}
	return paid
}

func (c tallier) addUp(r run, responses []Entry) byModel {
	sum := byModel{}
	for _, e := range responses {
		sum.add(c.billedAs(r, e), e.Tokens)
	}
	return sum
}
