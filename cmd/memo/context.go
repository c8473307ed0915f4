package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func contextCommand() *cli.Command {
	return &cli.Command{
		Name:      "context",
		Usage:     "print the lens: the notes that bear on a task, checked against this checkout",
		ArgsUsage: "[TASK...]",
		Flags:     []cli.Flag{countFlag("budget", "spend at most `N` tokens", "the profile's"), jsonFlag()},
		Action: inWorkspace(func(c *cli.Context, memo *client.Client) error {
			lens, err := memo.Context(c.Context, phrase(c), c.Int("budget"))
			if err != nil {
				return err
			}
			return report(c, lens, func() { showBudgeted(lens.Text) })
		}),
	}
}

// showBudgeted prints a text that was cut to a budget, perhaps to nothing.
func showBudgeted(text string) {
	if text == "" {
		tell("Nothing fits in that budget.")
		return
	}
	say("%s", strings.TrimSuffix(text, "\n"))
}
