package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func confirmCommand() *cli.Command {
	return &cli.Command{
		Name:        "confirm",
		Category:    itemsCategory,
		Usage:       "vouch for a note",
		ArgsUsage:   "ID",
		Description: "Verifies a pending note, pins a stale one to the code as it is now, and settles a dispute.",
		Flags:       []cli.Flag{boolFlag("undo", "take the confirmation back"), jsonFlag()},
		Action: func(c *cli.Context) error {
			args, err := arguments(c, "ID")
			if err != nil {
				return err
			}
			return changeItem(c, args[0], client.Change{Confirm: new(!c.Bool("undo"))})
		},
	}
}
