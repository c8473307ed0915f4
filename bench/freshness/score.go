package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
)

// rate counts the cases of one row, and those that memo and the whole-file rule
// each get wrong.
type rate struct {
	cases, wholeFile int
	wrong            []string // memo's
}

func (r *rate) add(memoWrong, wholeFileWrong bool, about ...any) {
	r.cases++
	if wholeFileWrong {
		r.wholeFile++
	}
	if memoWrong {
		r.wrong = append(r.wrong, fmt.Sprintln(about...))
	}
}

type score struct {
	misses, falseAlarms, reformatted rate
	callees, constants               rate
	falseFlags, users                rate
	realMoves, realRenames           rate
	madeMoves, madeRenames           rate
	wrong, refused                   rate
}

func (r rate) share(wrong int) string {
	return fmt.Sprintf("%.3g%%", 100*float64(wrong)/float64(max(r.cases, 1)))
}

func (r rate) String() string { return report.OutOf(len(r.wrong), r.cases) }

type row struct {
	title string
	limit float64 // the share of cases that may be wrong
	rate
}

func (s *score) rows() []row {
	return []row{
		{"Changed or removed symbols still verified", 0, s.misses},
		{"Not flagged, though a direct callee changed", 0.03, s.callees},
		{"Not flagged, though a constant changed", 0.03, s.constants},
		{"Flagged, though nothing that they use changed", 0.01, s.falseFlags},
		{"Stale, though their footprint is unchanged", 0.005, s.falseAlarms},
		{"Flagged after Prettier", 0.005, s.reformatted},
		{"Flagged after what they use was moved or renamed", 0.01, s.users},
		{"Real moves not followed", 0.05, s.realMoves},
		{"Generated moves not followed", 0.05, s.madeMoves},
		{"Real renames not followed", 0.05, s.realRenames},
		{"Generated renames not followed", 0.05, s.madeRenames},
		{"Followed to the wrong symbol", 0, s.wrong},
		{"Symbols refused as evidence", 0.005, s.refused},
	}
}

func (s *score) print(first *score) {
	report.Table("", "memo", setup.FirstRelease, "Whole-file rule", "Target", "Met")
	for i, row := range s.rows() {
		target := "0"
		if row.limit > 0 {
			target = fmt.Sprintf("at most %g%%", 100*row.limit)
		}
		report.Row(row.title, row.rate, first.rows()[i].rate, row.share(row.wholeFile), target, report.Met(float64(len(row.wrong)) <= row.limit*float64(row.cases)))
		if *verbose {
			fmt.Fprint(os.Stderr, strings.Join(row.wrong, ""))
		}
	}
	report.Headline("Changed symbols still served as verified", s.misses.String(), "")
	report.Headline("Symbols not flagged, though a function that they call changed", s.callees.String(), first.callees.String()+" in the first release")
	report.Headline("Symbols flagged, though nothing that they use changed", s.falseFlags.String(),
		s.falseFlags.share(s.falseFlags.wholeFile)+` by "stale when the file changed"`)
}
