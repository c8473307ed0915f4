package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

type table struct {
	title  string
	header []string
	rows   [][]string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

func (t *table) print() {
	if len(t.rows) == 0 {
		return
	}
	fmt.Printf("\n### %s\n\n| %s |\n|%s\n", t.title, strings.Join(t.header, " | "), strings.Repeat("---|", len(t.header)))
	for _, row := range t.rows {
		fmt.Printf("| %s |\n", strings.Join(row, " | "))
	}
}

// atMost adds a row in which memo may take limit times as long as the other.
// With no limit the row only informs.
func (t *table) atMost(row string, memo cost, name string, other cost, limit float64) {
	wall, cpu := ratios(memo, other)
	target, met := "", ""
	if limit > 0 {
		target, met = fmt.Sprintf("at most %.3g×", limit), verdict(wall <= limit, cmp.Or(cpu, wall) <= limit)
	}
	t.add(row, memo.String(), name+": "+other.String(), showRatios(wall, cpu), target, met)
}

// faster adds a row in which the peer must take factor times as long as memo.
func (t *table) faster(row string, memo, peer cost, factor float64) {
	wall, cpu := ratios(peer, memo)
	t.add(row, memo.String(), "codegraph: "+peer.String(), showRatios(wall, cpu)+" as fast",
		fmt.Sprintf("at least %.3g×", factor), verdict(wall >= factor, cpu >= factor))
}

// ratios gives 0 for a CPU time that was not measured.
func ratios(a, b cost) (wall, cpu float64) {
	if b.cpu > 0 {
		cpu = a.cpu.Seconds() / b.cpu.Seconds()
	}
	return a.wall.Seconds() / b.wall.Seconds(), cpu
}

func showRatios(wall, cpu float64) string {
	if cpu == 0 {
		return fmt.Sprintf("%.1f×", wall)
	}
	return fmt.Sprintf("%.1f× / %.1f×", wall, cpu)
}

func verdict(byWall, byCPU bool) string {
	switch {
	case byWall == byCPU:
		return yesOrNo(byWall)
	case byWall:
		return "**by wall only**"
	}
	return "**by CPU only**"
}

func yesOrNo(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

func (c cost) String() string {
	unit, name, digits := time.Second, "s", 2
	if c.wall < time.Second/2 {
		unit, name, digits = time.Millisecond, "ms", 1
	}
	text := fmt.Sprintf("%.*f", digits, c.wall.Seconds()/unit.Seconds())
	if c.cpu > 0 {
		text += fmt.Sprintf(" / %.*f", digits, c.cpu.Seconds()/unit.Seconds())
	}
	return text + " " + name
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/1e6) }
