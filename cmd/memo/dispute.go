package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func disputeCommand() *cli.Command {
	return &cli.Command{
		Name:        "dispute",
		Usage:       "contest a note",
		ArgsUsage:   "ID REASON",
		UsageText:   "memo dispute ID REASON [flags]\nmemo dispute ID --undo",
		Description: "Agents then get the note labelled, beside your objection.",
		Flags:       []cli.Flag{boolFlag("undo", "withdraw the objection"), jsonFlag()},
		Action:      runDispute,
	}
}

func runDispute(c *cli.Context) error {
	form := c.Command.ArgsUsage
	if c.Bool("undo") {
		form = "ID"
	}
	if err := checkArguments(c, form); err != nil {
		return err
	}
	reason := c.Args().Get(1)
	if !c.Bool("undo") && strings.TrimSpace(reason) == "" {
		return usagef(c, "REASON is empty; say what is wrong with the note")
	}
	return changeItem(c, c.Args().First(), client.Change{Dispute: &reason})
}
