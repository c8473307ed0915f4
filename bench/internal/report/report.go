// Package report prints results as the Markdown that docs/benchmarks.md shows.
package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Table starts a table, whose rows follow.
func Table(header ...any) {
	fmt.Println()
	Row(header...)
	fmt.Println("|" + strings.Repeat("---|", len(header)))
}

// Row prints a row. An int gets commas, a float two decimals, and a duration is in
// milliseconds.
func Row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		switch value := cell.(type) {
		case int:
			texts[i] = Count(value)
		case float64:
			texts[i] = fmt.Sprintf("%.2f", value)
		case time.Duration:
			texts[i] = fmt.Sprintf("%.1f", value.Seconds()*1000)
		default:
			texts[i] = fmt.Sprint(cell)
		}
	}
	fmt.Println("| " + strings.Join(texts, " | ") + " |")
}

// Say prints a paragraph.
func Say(format string, args ...any) { fmt.Printf("\n"+format+"\n", args...) }

// Headline offers a row to the summaries. It ends the table before it.
func Headline(what, memo, beside string) { Say("<!-- headline: %s | %s | %s -->", what, memo, beside) }

// Met is the cell that says whether a target is.
func Met(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

// MetBy is Met for a target on both wall and CPU time.
func MetBy(wall, cpu bool) string {
	switch {
	case wall == cpu:
		return Met(wall)
	case wall:
		return "**by wall only**"
	}
	return "**by CPU only**"
}

// Count writes a number that is not negative with commas.
func Count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Count(n/1000), n%1000)
}

// OutOf writes "1 of 1,000".
func OutOf(part, whole int) string { return Count(part) + " of " + Count(whole) }

// Times writes a ratio.
func Times(ratio float64) string { return fmt.Sprintf("%.1f×", ratio) }

// Millis writes a duration with its unit.
func Millis(d time.Duration) string { return fmt.Sprintf("%.0f ms", d.Seconds()*1000) }

// Megabytes writes a size with its unit.
func Megabytes(bytes int64) string { return Count(int((bytes+5e5)/1e6)) + " MB" }

// Percentile returns the value that p percent of the values do not pass.
func Percentile[T ~int | ~int64](values []T, p int) T {
	return slices.Sorted(slices.Values(values))[min(len(values)*p/100, len(values)-1)]
}

// Median is the 50th percentile.
func Median[T ~int | ~int64](values []T) T { return Percentile(values, 50) }
