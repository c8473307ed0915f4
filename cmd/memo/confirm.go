package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func confirmCommand() *cli.Command {
	return &cli.Command{
		Name:        "confirm",
		Usage:       "vouch for a note",
		ArgsUsage:   "ID",
		Description: "Verifies a pending note, pins a stale one to the code as it is now, and settles a dispute.",
		Flags:       []cli.Flag{boolFlag("undo", "take the confirmation back"), jsonFlag()},
		Action: func(c *cli.Context) error {
			return changeItem(c, c.Args().First(), client.Change{Confirm: new(!c.Bool("undo"))})
		},
	}
}
