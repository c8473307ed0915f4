package main

import (
	"fmt"
	"os"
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

// score is one package's results.
type score struct {
	name string

	misses, falseAlarms, reformatted rate
	realMoves, realRenames           rate
	madeMoves, madeRenames           rate
	wrong, refused                   rate
}

type row struct {
	title string
	limit float64 // the share of cases that may be wrong
	rate  rate
}

func (s *score) rows() []row {
	return []row{
		{"Changed or removed, still verified", 0, s.misses},
		{"Unchanged, called stale", 0.005, s.falseAlarms},
		{"Stale after Prettier", 0.005, s.reformatted},
		{"Real moves not followed", 0.05, s.realMoves},
		{"Generated moves not followed", 0.05, s.madeMoves},
		{"Real renames not followed", 0.05, s.realRenames},
		{"Generated renames not followed", 0.05, s.madeRenames},
		{"Followed wrongly", 0, s.wrong},
		{"Symbols refused as evidence", 0.005, s.refused},
	}
}

// printScores prints a Markdown table, and returns the rows that miss their target.
func printScores(scores []*score) (missed []string) {
	if len(scores) == 0 {
		return nil
	}
	header, rule := "| | Target | memo | Whole-file rule |", "|---|---|---|---|"
	for _, s := range scores {
		header, rule = header+" "+s.name+" |", rule+"---|"
	}
	fmt.Printf("%s\n%s\n", header, rule)
	for i, r := range scores[0].rows() {
		var total rate
		var cells string
		for _, s := range scores {
			one := s.rows()[i].rate
			total = rate{total.cases + one.cases, total.memo + one.memo, total.wholeFile + one.wholeFile}
			cells += fmt.Sprintf(" %d/%d |", one.memo, one.cases)
		}
		percent := func(n int) float64 { return 100 * float64(n) / float64(max(total.cases, 1)) }
		fmt.Printf("| %s | ≤ %g%% | %d of %d (%.2f%%) | %.1f%% |%s\n",
			r.title, 100*r.limit, total.memo, total.cases, percent(total.memo), percent(total.wholeFile), cells)
		if float64(total.memo) > r.limit*float64(total.cases) {
			missed = append(missed, r.title)
		}
	}
	return missed
}
