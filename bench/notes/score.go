package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/internal/tokens"
)

type test = func(outcome) bool

func only(all []outcome, tests ...test) []outcome {
	return slices.DeleteFunc(slices.Clone(all), func(o outcome) bool {
		return slices.ContainsFunc(tests, func(t test) bool { return !t(o) })
	})
}

func not(t test) test { return func(o outcome) bool { return !t(o) } }

func refused(o outcome) bool     { return o.State == "rejected" }
func isTrue(o outcome) bool      { return o.True }
func verified(o outcome) bool    { return o.State == "verified" }
func stale(o outcome) bool       { return o.State == "stale" }
func unflagged(o outcome) bool   { return !o.Flagged() }
func likelyFalse(o outcome) bool { return len(o.Gone) > 0 || o.Removed }
func byText(o outcome) bool      { return o.byText }
func byCode(o outcome) bool      { return o.byCode }

// changedLine is a line of code that an entry adds or removes, and no file's heading.
var changedLine = regexp.MustCompile(`(?m)^  [-+]([^-+]|$)`)

func showsChange(o outcome) bool { return changedLine.MatchString(o.entry) }

// A share is how many of some notes pass a test.
type share struct{ part, whole int }

func shareOf(all []outcome, t test) share { return share{len(only(all, t)), len(all)} }
func (s share) percent() float64          { return 100 * float64(s.part) / float64(max(s.whole, 1)) }
func (s share) String() string            { return report.OutOf(s.part, s.whole) }

// A row is one share under each binary.
type row struct {
	title                  string
	today, first, upgraded share
}

// row counts, among the notes that could be written, and under -v lists those for
// which the test does not give what is wanted.
func (r *result) row(title string, among, t test, want bool) row {
	count := func(all []outcome) share { return shareOf(only(all, not(refused), among), t) }
	for _, o := range only(r.today, not(refused), among) {
		if *verbose && t(o) != want {
			o.explain(title)
		}
	}
	return row{title, count(r.today), count(r.first), count(r.upgraded)}
}

func (w row) print(target, met string) {
	report.Row(w.title, w.today, w.first, w.upgraded, target, met)
}

// entryTokens gives a percentile of the sizes of stale notes' entries.
func entryTokens(all []outcome, percentile int) int {
	var sizes []int
	for _, o := range only(all, stale, func(o outcome) bool { return o.entry != "" }) {
		sizes = append(sizes, tokens.Estimate(o.entry))
	}
	if len(sizes) == 0 {
		return 0
	}
	return report.Percentile(sizes, percentile)
}

func (r *result) print() {
	report.Table(fmt.Sprintf("%d notes on %s", len(r.today), strings.Join(r.repos, ", ")),
		"memo", setup.FirstRelease, "Written by "+setup.FirstRelease+", read by memo", "Target", "Met")
	misled := r.row("False notes served as verified with no caveat", not(isTrue), unflagged, false)
	misled.print("at most 2%", report.Met(misled.today.percent() <= 2))
	r.row("False notes verified, with a caveat or not", not(isTrue), verified, false).print("", "")
	reached := r.row("True notes whose text reaches a task in the same words", isTrue, byText, true)
	reached.print("at least 95%", report.Met(reached.today.percent() >= 95))
	r.row("True notes whose text reaches a task that only names their code", isTrue, byCode, true).print("", "")

	// A language that the first release lacks must not make its number easier to reach.
	wrote := map[string]bool{}
	for _, o := range only(r.first, not(refused)) {
		wrote[o.Text] = true
	}
	kept := r.row("True notes that stay verified", func(o outcome) bool { return o.True && wrote[o.Text] }, verified, true)
	kept.print("at least 80% of "+setup.FirstRelease+"'s", report.Met(5*kept.today.part >= 4*kept.first.part))
	shown := r.row("Stale notes that show their change", stale, showsChange, true)
	shown.print("at least 90%", report.Met(shown.today.percent() >= 90))
	median := entryTokens(r.today, 50)
	report.Row("Median tokens of a Recheck entry", median, "", entryTokens(r.upgraded, 50), "at most 300", report.Met(median > 0 && median <= 300))
	report.Row("The same, 90th percentile", entryTokens(r.today, 90), "", entryTokens(r.upgraded, 90), "", "")
	report.Row("Notes refused when written", shareOf(r.today, refused), shareOf(r.first, refused), "", "", "")
	held := shareOf(only(r.unmoved, not(refused)), unflagged)
	report.Row("Verified with no caveat at the commit where they were written", "", "", held, "all", report.Met(held.part == held.whole))

	report.Table("What memo says", "True notes", "False notes")
	for _, verdict := range []struct {
		title string
		notes []outcome
	}{
		{"Verified", only(r.today, unflagged)},
		{"Verified, with a caveat", only(r.today, verified, not(unflagged))},
		{"Stale", only(r.today, stale, not(likelyFalse))},
		{"Stale, and most likely false", only(r.today, stale, likelyFalse)},
	} {
		report.Row(verdict.title, len(only(verdict.notes, isTrue)), len(only(verdict.notes, not(isTrue))))
	}
	if *verbose {
		for _, o := range only(r.today, isTrue, likelyFalse) {
			o.explain("True notes called most likely false")
		}
		for _, o := range only(r.today, refused) {
			o.explain("Refused")
		}
	}
	if len(r.leftOut) > 0 {
		report.Say("Left out, since memo refuses most of its notes: %s.", strings.Join(r.leftOut, ", "))
	}
	report.Headline("Notes that had become false, years on, and were served with no warning (model-labelled)",
		misled.today.String(), misled.first.String()+" in the first release")
	report.Headline("Notes that were still true, and reached a task about them",
		reached.today.String(), reached.first.String()+" in the first release")
	report.Headline("Stale notes that came with a diff of what had changed",
		fmt.Sprintf("%v, in a median of %d tokens", shown.today, median), shown.first.String()+" in the first release")
}
