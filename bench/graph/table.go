package main

import (
	"cmp"
	"fmt"

	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/report"
)

func startTable() { report.Table("", "memo", "Beside", "Ratio", "Target", "Met") }

// atMost prints a row in which memo may take limit times as long as the other.
// With no limit the row only informs.
func atMost(row string, memo process.Cost, name string, other process.Cost, limit float64) {
	wall, cpu := ratios(memo, other)
	target, met := "", ""
	if limit > 0 {
		target, met = fmt.Sprintf("at most %.3g×", limit), report.MetBy(wall <= limit, cmp.Or(cpu, wall) <= limit)
	}
	report.Row(row, memo, name+": "+other.String(), showRatios(wall, cpu), target, met)
}

// faster prints a row in which the peer must take factor times as long as memo.
func faster(row string, memo, peer process.Cost, factor float64) {
	wall, cpu := ratios(peer, memo)
	report.Row(row, memo, "codegraph: "+peer.String(), showRatios(wall, cpu)+" as fast",
		fmt.Sprintf("at least %.3g×", factor), report.MetBy(wall >= factor, cpu >= factor))
}

// ratios gives 0 for a CPU time that was not measured.
func ratios(a, b process.Cost) (wall, cpu float64) {
	if b.CPU > 0 {
		cpu = a.CPU.Seconds() / b.CPU.Seconds()
	}
	return a.Wall.Seconds() / b.Wall.Seconds(), cpu
}

func showRatios(wall, cpu float64) string {
	if cpu == 0 {
		return report.Times(wall)
	}
	return report.Times(wall) + " / " + report.Times(cpu)
}
