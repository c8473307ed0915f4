package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness"
)

func recallCommand() *cli.Command {
	return &cli.Command{
		Name:        "recall",
		Usage:       "print the original of an output that memo shortened",
		ArgsUsage:   "ID",
		Description: "Secrets in it are redacted. It is kept on this machine for 3 days at most, and\n`memo delete ID` removes it sooner.",
		Flags: []cli.Flag{
			stringFlag("lines", "only the lines `FIRST-LAST`; either may be left out"),
			stringFlag("grep", "only the lines that match the regular expression `PATTERN`, numbered"),
		},
		Action: runRecall,
	}
}

func runRecall(c *cli.Context) (err error) {
	first, last, ok := parseLineRange(c.String("lines"))
	if !ok {
		return usagef(c, "--lines: %q is not a range; write it as 40-52, 40- or 40", c.String("lines"))
	}
	recalling := harness.Recalling{ID: c.Args().First(), First: first, Last: last, ForModel: !isTerminal(os.Stdout)}
	if c.IsSet("grep") {
		if recalling.Pattern, err = regexp.Compile(c.String("grep")); err != nil {
			return usagef(c, "--grep: %v", err)
		}
	}
	chosen, err := harness.Recall(c.Context, clientOptions(c), recalling)
	if err != nil {
		return err
	}
	_, err = fmt.Print(chosen)
	return err
}

func parseLineRange(text string) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(strings.Replace(text, ":", "-", 1), "-")
	if !isRange {
		to = from
	}
	bound := func(text string, open int) int {
		if text == "" {
			return open
		}
		n, _ := strconv.Atoi(text)
		return n
	}
	first, last = bound(from, 1), bound(to, math.MaxInt)
	return first, last, first >= 1 && last >= first
}
