package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func doneCommand() *cli.Command {
	return &cli.Command{
		Name:      "done",
		Usage:     "finish a task, or put a note away",
		ArgsUsage: "ID",
		Flags:     []cli.Flag{boolFlag("undo", "bring it back"), jsonFlag()},
		Action: func(c *cli.Context) error {
			return changeItem(c, c.Args().First(), client.Change{Done: new(!c.Bool("undo"))})
		},
	}
}
