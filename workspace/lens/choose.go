package lens

import (
	"cmp"
	"math"
	"slices"

	"github.com/memo/memo/internal/tokens"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

// A section is a part of the lens. They are declared in the order shown.
type section int

const (
	preferences section = iota
	conventions
	own
	others
	tasks
	summaries
	moreStanding
	handed
	caveats
	rechecks
	unverified
	repeats
	sectionCount
)

func (s section) heading() string {
	return [sectionCount]string{
		preferences:  "## User's preferences\n",
		conventions:  "## Team conventions and decisions\n",
		own:          "## Your earlier work\n",
		others:       "## Other agents' findings\n",
		tasks:        "## Open tasks\n",
		summaries:    "## Summaries\n",
		moreStanding: "## More preferences, conventions and decisions\n",
		handed:       "", // a hook has its own
		caveats:      "## The changes behind the first notes' caveats\n",
		rechecks:     recheckHeading,
		unverified:   "## Unverified\n",
		repeats:      "## Already served in this session (fresh: true repeats them)\n",
	}[s]
}

// An entry is a candidate that belongs in the lens if there is room.
type entry struct {
	*Candidate
	share    section // whose share pays for it
	standing bool    // it is wanted whatever the task
	relevant bool    // it is wanted for the task or, with none, for the overview
	personal bool    // it is the reader's own preference
	line     string  // what comes before its change
	after    string  // and after it
	size     size    // of both
	asked    bool    // for its change
}

// choose returns the entries, best first, and how many candidates could have
// been served but matter too little.
func choose(in *Input) (entries []*entry, passedOver int) {
	seen := map[string]bool{}
	for i := range in.Candidates {
		c := &in.Candidates[i]
		share, ok := shareOf(in, c)
		if !ok || seen[c.Reading.ID] {
			continue
		}
		seen[c.Reading.ID] = true
		entries = append(entries, &entry{Candidate: c, share: share, standing: share != unverified && share != rechecks && rank.IsStanding(c.Reading.Type)})
	}
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Or(cmp.Compare(b.Score, a.Score), newestFirst(a, b)) })
	if in.Task == "" {
		markOverview(entries, in)
	} else {
		markMatches(entries, in.Settings)
	}
	entries = slices.DeleteFunc(entries, func(e *entry) bool {
		unwanted := !e.standing && !e.relevant
		if unwanted && e.share != rechecks {
			passedOver++
		}
		return unwanted
	})
	for _, e := range entries {
		e.render(in)
	}
	return entries, passedOver
}

// shareOf applies the rule of each state, and reports whether it may be served.
func shareOf(in *Input, c *Candidate) (section, bool) {
	r := &c.Reading
	onTask := in.Task != "" && c.Score > 0
	switch r.State {
	case workspace.Pending:
		return unverified, onTask
	case workspace.Stale:
		return rechecks, onTask || c.Score > 0 && r.Type.OutlivesCode()
	case workspace.Disputed:
		if r.Gate == workspace.GatePending { // an objection must not lift it above the unverified
			return unverified, onTask
		}
	case workspace.Elsewhere:
		return tasks, r.IsUnderWayElsewhere() && (onTask || in.Task == "")
	case workspace.Verified, workspace.Unchecked:
	default:
		return 0, false
	}
	wanted := onTask || in.Task == "" || rank.IsStanding(r.Type)
	switch {
	case r.Type == workspace.Task:
		return tasks, wanted
	case r.Type == workspace.Summary:
		return summaries, wanted
	case r.AuthorID == in.Member && (r.Agent == in.Agent || r.Agent == "" || in.Agent == ""):
		return own, wanted
	default:
		return others, wanted
	}
}

// markMatches raises the floor to three times its height over a section's first
// matches: a weak one is worth its tokens only when there is little else.
func markMatches(entries []*entry, s Settings) {
	var before [sectionCount]int
	warnings := 0
	for _, e := range entries {
		floor := min(s.Floor*min(1+float64(before[e.share])/4, 3), 1)
		e.relevant = e.Score > 0 && e.Score >= floor*min(entries[0].Score, 1)
		if e.isWarning() {
			warnings++
			e.relevant = e.relevant && warnings <= s.Warnings
		}
		if !e.standing {
			before[e.share]++
		}
	}
}

// OverviewTokens is what a lens without a task spends on notes that are not standing.
const OverviewTokens = 1000

// markOverview takes those nearest to the reader's changes, and then the rest by their
// worth while there are tokens left.
func markOverview(entries []*entry, in *Input) {
	rest := filter(entries, func(e *entry) bool { return !e.standing })
	cost := func(e *entry) int { return tokens.Estimate(Entry(&e.Reading, in.Now) + "\n") } // even if it was served, so that the choice stays
	room := OverviewTokens
	for _, e := range rest[:min(len(rest), in.Settings.Near)] {
		if e.relevant = e.Score > 0; e.relevant {
			room -= cost(e)
		}
	}
	sortByWorth(entries)
	taken := 0
	for _, e := range entries {
		if e.standing || e.relevant || e.share == rechecks || e.Reading.Type == workspace.Observation || taken == in.Settings.Recent {
			continue
		}
		if size := cost(e); size <= room {
			e.relevant, room, taken = true, room-size, taken+1
		}
	}
}

// sortByWorth orders a lens without a task. The latest summary and the open tasks say where
// the work stands, so they get a start on central code, and older summaries are only
// history. Each further note on a file counts for less, or one file would fill the lens.
func sortByWorth(entries []*entry) {
	const latest, open = 1, 0.5
	worth, onFile := map[*entry]float64{}, map[string]int{}
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Or(cmp.Compare(b.Prominence, a.Prominence), newestFirst(a, b)) })
	for _, e := range entries {
		prominence := e.Prominence
		if paths := e.Reading.Paths(); len(paths) > 0 && !e.standing && e.share != rechecks {
			onFile[paths[0]]++
			prominence /= math.Pow(float64(onFile[paths[0]]), 0.25)
		}
		switch e.share {
		case summaries:
			worth[e] = e.Score
		case tasks:
			worth[e] = e.Score + prominence + open
		default:
			worth[e] = e.Score + prominence
		}
	}
	if all := filter(entries, func(e *entry) bool { return e.share == summaries }); len(all) > 0 {
		worth[slices.MinFunc(all, newestFirst)] += latest
	}
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), newestFirst(a, b)) })
}

func newestFirst(a, b *entry) int {
	return cmp.Or(b.Reading.Time.Compare(a.Reading.Time), cmp.Compare(a.Reading.ID, b.Reading.ID))
}

// standingOrder ignores the task, so that the lens starts the same for all.
func standingOrder(a, b *entry) int {
	rank := func(e *entry) int {
		return slices.Index([]workspace.Type{workspace.Preference, workspace.Convention, workspace.Decision}, e.Reading.Type)
	}
	return cmp.Or(rank(a)-rank(b), newestFirst(a, b))
}

// isWarning is true of a stale note that is worth nothing unless it is still true.
func (e *entry) isWarning() bool { return e.share == rechecks && !e.Reading.Type.OutlivesCode() }

func (e *entry) render(in *Input) {
	switch {
	case e.Served:
		e.line = workspace.ShortID(e.Reading.ID) + "\n"
	case e.share == rechecks:
		e.line, e.after = recheck(&e.Reading, in.Now)
	default:
		e.line = Entry(&e.Reading, in.Now) + "\n"
	}
	e.size = measure(e.line + e.after)
	e.personal = e.Reading.Type == workspace.Preference && e.Reading.File == "" && (in.Member == "" || e.Reading.AuthorID == in.Member)
}

// section is where the entry is shown. A standing item that its share had no
// room for is shown further down, which keeps the standing part the same.
func (e *entry) section(inStandingPart bool) section {
	switch {
	case e.Served:
		return repeats
	case inStandingPart && e.personal:
		return preferences
	case inStandingPart:
		return conventions
	case e.standing:
		return moreStanding
	default:
		return e.share
	}
}
