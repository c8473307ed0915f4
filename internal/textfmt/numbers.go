package textfmt

import (
	"fmt"
	"strconv"
	"strings"
)

// Number spells n with commas: "12,345".
func Number[N ~int | ~int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	first := strings.LastIndexByte(digits, '-') + 1
	for at := len(digits) - 3; at > first; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count spells n with a noun whose plural ends in s: "1 file", "2,048 files".
func Count[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Compact spells a count in a few characters, as in 980, 74.3k and 1.2M.
func Compact(n int64) string {
	switch size := max(n, -n); {
	case size < 1000:
		return fmt.Sprint(n)
	case size < 999_950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	case size < 999_950_000:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	}
	return fmt.Sprintf("%.1fB", float64(n)/1e9)
}

// Cost spells the dollars that some calls to a model took, and says if any of them had no price.
func Cost(usd float64, unpriced, calls int) string {
	switch unpriced {
	case 0:
		return fmt.Sprintf("$%.4f", usd)
	case calls:
		return "unpriced"
	}
	return fmt.Sprintf("$%.4f + %d unpriced", usd, unpriced)
}
