package main

import (
	"fmt"
	"os"

	"github.com/memo/memo/bench/internal/report"
)

// rate counts the cases of one row, and those that memo and the whole-file rule
// each get wrong.
type rate struct{ cases, memo, wholeFile int }

func (r *rate) add(memoWrong, wholeFileWrong bool, about ...any) {
	r.cases++
	if wholeFileWrong {
		r.wholeFile++
	}
	if memoWrong {
		if r.memo++; *verbose {
			fmt.Fprintln(os.Stderr, about...)
		}
	}
}

type score struct {
	misses, falseAlarms, reformatted rate
	realMoves, realRenames           rate
	madeMoves, madeRenames           rate
	wrong, refused                   rate
}

func (r rate) share(wrong int) string {
	return fmt.Sprintf("%.3g%%", 100*float64(wrong)/float64(max(r.cases, 1)))
}

func (s *score) print() {
	report.Table("", "memo", "Whole-file rule", "Target", "Met")
	for _, row := range []struct {
		title string
		limit float64 // the share of cases that may be wrong
		rate
	}{
		{"Changed or removed symbols still verified", 0, s.misses},
		{"Unchanged symbols called stale", 0.005, s.falseAlarms},
		{"Stale after Prettier", 0.005, s.reformatted},
		{"Real moves not followed", 0.05, s.realMoves},
		{"Generated moves not followed", 0.05, s.madeMoves},
		{"Real renames not followed", 0.05, s.realRenames},
		{"Generated renames not followed", 0.05, s.madeRenames},
		{"Followed to the wrong symbol", 0, s.wrong},
		{"Symbols refused as evidence", 0.005, s.refused},
	} {
		target := "0"
		if row.limit > 0 {
			target = fmt.Sprintf("at most %g%%", 100*row.limit)
		}
		report.Row(row.title, report.OutOf(row.memo, row.cases), row.share(row.wholeFile), target, report.Met(float64(row.memo) <= row.limit*float64(row.cases)))
	}
	report.Headline("Changed symbols still served as verified", report.OutOf(s.misses.memo, s.misses.cases), "")
	report.Headline("Unchanged symbols called stale", report.OutOf(s.falseAlarms.memo, s.falseAlarms.cases),
		s.falseAlarms.share(s.falseAlarms.wholeFile)+` by "stale when the file changed"`)
}
