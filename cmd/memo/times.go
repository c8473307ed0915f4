package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
)

const minuteLayout = "2006-01-02 15:04"

// parseTime takes a time without a zone as UTC.
func parseTime(text string) (time.Time, error) {
	for _, clock := range []string{"", "T15:04:05", " 15:04:05", "T15:04", " 15:04"} {
		for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z0700"} {
			if when, err := time.Parse(time.DateOnly+clock+zone, text); err == nil {
				return when, nil
			}
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time; write it as 2026-01-31T09:30:00Z or 2026-01-31", text)
}

// parseDuration reads a span of a second or more, in Go's units or in days.
func parseDuration(text string) (time.Duration, error) {
	span, err := time.ParseDuration(text)
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		span = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || span < time.Second {
		return 0, fmt.Errorf("%q is not a length of time; write it as 30d, 12h or 15m", text)
	}
	return span, nil
}

func localMinute(t time.Time) string { return t.Local().Format(minuteLayout) }

// momentFrom reads a flag that is a time or an age, and is zero if it is not set.
func momentFrom(c *cli.Context, flag string) (time.Time, error) {
	if !c.IsSet(flag) {
		return time.Time{}, nil
	}
	if age, err := parseDuration(c.String(flag)); err == nil {
		return time.Now().Add(-age), nil
	}
	when, err := parseTime(c.String(flag))
	if err != nil {
		return when, usagef(c, "--%s: %v, or as an age such as 7d", flag, err)
	}
	return when, nil
}
