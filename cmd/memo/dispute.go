package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func disputeCommand() *cli.Command {
	return &cli.Command{
		Name:        "dispute",
		Category:    itemsCategory,
		Usage:       "contest a note",
		ArgsUsage:   "ID REASON",
		Description: "Agents then get the note labelled, beside your objection.",
		Flags:       []cli.Flag{boolFlag("undo", "withdraw the objection; takes no REASON"), jsonFlag()},
		Action:      runDispute,
	}
}

func runDispute(c *cli.Context) error {
	names := []string{"ID", "REASON"}
	if c.Bool("undo") {
		names = names[:1]
	}
	args, err := arguments(c, names...)
	if err != nil {
		return err
	}
	reason := c.Args().Get(1)
	if !c.Bool("undo") && strings.TrimSpace(reason) == "" {
		return usagef(c, "REASON is empty; say what is wrong with the note")
	}
	return changeItem(c, args[0], client.Change{Dispute: &reason})
}
