package verify

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
)

// Change is something that an item rests on, and that has changed.
type Change struct {
	What     string // its name
	Since    string // a commit with the old code; empty without the history
	Old, New Span   // zero if absent
	Caveat   bool
}

// Span is a range of a file's lines, from 1. First and Last are 0 for the whole file.
type Span struct {
	Path        string
	First, Last int
}

// Changes lists what made an item stale, or gave it its caveats. Those that lost one
// of its terms come first, and other caveats last.
func (c *Checker) Changes(it *workspace.Item) []Change {
	if c.checkout == nil {
		return nil
	}
	r := c.Read(it) // with the pins that fit best
	if r.Remote {
		return nil
	}
	var changes []Change
	claims, _ := claimsOf(&r.Item)
	for _, cl := range keep(claims, claim.isCode) {
		changes = append(changes, c.changesOf(c.withFootprint(cl))...)
	}
	ranks := map[Change]int{}
	changes = keep(changes, func(change Change) bool {
		if ranks[change] != 0 {
			return false
		}
		switch {
		case len(r.Gone) > 0 && c.loses(change, r.Gone):
			ranks[change] = 1
		case !change.Caveat:
			ranks[change] = 2
		default:
			ranks[change] = 3
		}
		return true
	})
	slices.SortStableFunc(changes, func(a, b Change) int { return ranks[a] - ranks[b] })
	for i, change := range changes {
		changes[i].Caveat = ranks[change] == 3
	}
	return changes
}

func (c *Checker) loses(change Change, terms []string) bool {
	old := textOf(linesOf(c.checkout.At(change.Since), change.Old.Path), change.Old)
	return slices.ContainsFunc(terms, func(term string) bool { return HasTerm(old, term) })
}

func (c *Checker) changesOf(cl claim) (changes []Change) {
	f, p := c.examine(cl)
	if (f.verdict == differs || f.verdict == absent) && (!f.drifted || len(f.Differences) == 0) {
		changes = c.citedChanges(cl, f, Change{What: cl.String(), Since: cmp.Or(p.HeldAt, c.Baseline)})
	}
	for _, d := range f.Differences {
		change := Change{What: cl.String(), Since: cmp.Or(c.lastWith(cl, d, p), c.Baseline), Caveat: d.Caveat}
		if ref := cmp.Or(d.New, d.Old); ref.Name != "" {
			change.What = ref.String()
		}
		switch {
		case d.Copies:
			if change.New.Path = d.New.Path; change.Since != "" {
				change.Old.Path = d.Old.Path
			}
			changes = append(changes, change)
		case d.Old.Path != "" && d.Old.Name == "":
			changes = append(changes, c.citedChanges(cl, f, change)...)
		case d.Rebound && (d.Old.Name == "" || d.New.Name == ""):
			changes = append(changes, c.changeOnTheWay(cl, change))
		default:
			changes = append(changes, c.pair(change, spansAt(c.checkout.At(change.Since), d.Old), spansAt(c.checkout, d.New))...)
		}
	}
	return changes
}

func spansAt(tree Tree, ref codegraph.Ref) []Span {
	if ref.Name == "" {
		return nil
	}
	return locate(tree, workspace.Evidence{Kind: workspace.SymbolEvidence, Ref: ref}).spans
}

func (c *Checker) citedChanges(cl claim, f finding, change Change) []Change {
	before, now := c.checkout.At(change.Since), cl.Evidence
	if f.movedTo != nil {
		now = *f.movedTo
	}
	if cl.To.Path != "" { // an edge is made by the code at its start
		start := workspace.Evidence{Kind: workspace.FileEvidence, Ref: cl.Ref}
		if f.verdict == absent && len(locate(c.checkout, workspace.Evidence{Kind: workspace.FileEvidence, Ref: cl.To}).spans) == 0 {
			start.Ref = cl.To
		} else if cl.Ref.Name != "" {
			start.Kind = workspace.SymbolEvidence
		}
		old, current := locate(before, start), locate(c.checkout, start)
		if bytes.Equal(old.codeWith(), current.codeWith()) {
			start.Kind = workspace.FileEvidence
			old, current = locate(before, start), locate(c.checkout, start)
		}
		return c.pair(change, old.spans, current.spans)
	}
	old, spans := pinnedSpans(before, cl), locate(c.checkout, now).spans
	if isLines := cl.Kind == workspace.LinesEvidence || cl.Kind == workspace.QuoteEvidence; isLines && f.verdict == differs && !f.drifted {
		switch {
		case f.line == 0:
			old, spans = []Span{{Path: cl.Ref.Path}}, []Span{{Path: cl.Ref.Path}}
		case len(spans) == 0:
			old, spans = old[:min(len(old), 1)], []Span{{cl.Ref.Path, f.line, max(f.line, f.lastLine)}}
		}
	}
	if change.Since == "" {
		old = nil
	}
	return c.pair(change, old, spans)
}

// pinnedSpans finds the cited code in a tree in which it holds.
func pinnedSpans(tree Tree, cl claim) []Span {
	r := locate(tree, cl.Evidence)
	if cl.Kind != workspace.LinesEvidence {
		return r.spans
	}
	if first, found := findLines(r.lines, cl.Evidence, cl.pin); found {
		return []Span{{cl.Ref.Path, first, first + cl.Last - cl.First}}
	}
	return nil
}

// pair makes a change of each old span and the new one in its place, but for those
// that are in both lists.
func (c *Checker) pair(change Change, old, now []Span) (changes []Change) {
	if len(old) > 0 && len(now) > 0 && len(old)+len(now) > 2 {
		before, after := linesOf(c.checkout.At(change.Since), old[0].Path), linesOf(c.checkout, now[0].Path)
		only := func(spans []Span, lines [][]byte, others []Span, otherLines [][]byte) []Span {
			return keep(spans, func(s Span) bool {
				return !slices.ContainsFunc(others, func(o Span) bool { return bytes.Equal(textOf(lines, s), textOf(otherLines, o)) })
			})
		}
		if went, came := only(old, before, now, after), only(now, after, old, before); len(went)+len(came) > 0 {
			old, now = went, came
		}
	}
	for i := range max(len(old), len(now), 1) {
		next := change
		if i < len(old) {
			next.Old = old[i]
		}
		if i < len(now) {
			next.New = now[i]
		}
		changes = append(changes, next)
	}
	return changes
}

// lastWith finds a commit that has a changed thing as it was pinned.
func (c *Checker) lastWith(cl claim, d difference, p past) string {
	if d.Rebound {
		return p.HeldAt
	}
	has := func(commit string) bool {
		tree := c.checkout.At(commit)
		if d.Copies {
			return locate(tree, cl.Evidence).places() == cl.pin.Footprint.Places
		}
		if d.Old.Name == "" {
			hashes := locate(tree, cl.Evidence).lineHashes()
			return len(hashes) > 0 && joinHashes(hashes) == cl.pin.Footprint.Lines
		}
		symbol, found := declared(tree, d.Old)
		return found && (exactHash(symbol) == d.Was || writtenHash(symbol) == d.Was)
	}
	likely := []string{cl.pin.Commit, p.HeldAt, c.checkout.Head()}
	if i := slices.IndexFunc(likely, has); i >= 0 {
		return likely[i]
	}
	if d.Old.Path != "" {
		revisions := c.checkout.Revisions("", maxRevisions, d.Old.Path)
		if i := slices.IndexFunc(revisions[:min(len(revisions), newestTried+oldestTried)], has); i >= 0 {
			return revisions[i]
		}
	}
	return p.HeldAt
}

// changeOnTheWay shows the first changed file of those that decide a claim's names.
func (c *Checker) changeOnTheWay(cl claim, change Change) Change {
	change.New.Path = cl.Ref.Path
	if change.Since == "" {
		return change
	}
	for _, file := range append([]string{cl.Ref.Path}, filesIn(c.checkout, cl.pin.Footprint.Files)...) {
		old, oldErr := hashIn(c.checkout.At(change.Since), file)
		if now, err := hashIn(c.checkout, file); old != now {
			if change.New.Path = ""; err == nil {
				change.New.Path = file
			}
			if oldErr == nil {
				change.Old.Path = file
			}
			change.What = file
			break
		}
	}
	return change
}
