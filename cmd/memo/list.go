package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

const defaultListLimit = 50

func listCommand() *cli.Command {
	return &cli.Command{
		Name:   "list",
		Usage:  "list the notes, newest first, with their states here",
		Flags:  append(selectionFlags(), countFlag("limit", "show at most `N`", "50, or all with --json"), workspaceFlag(), jsonFlag()),
		Action: runList,
	}
}

func runList(c *cli.Context) error {
	selection, err := selectionFrom(c)
	if err != nil {
		return err
	}
	selection.Brief = !c.Bool("json")
	capped := selection.Limit == 0 && !c.Bool("json")
	if capped {
		selection.Limit = defaultListLimit + 1
	}
	return withClient(c, func(memo *client.Client) error {
		readings, err := memo.List(c.Context, selection)
		if err != nil {
			return err
		}
		return report(c, readings, func() {
			switch {
			case len(readings) == 0 && isFiltered(c):
				tell("No note passes the filters.")
			case len(readings) == 0:
				tell("No notes.")
			case capped && len(readings) > defaultListLimit:
				showItems(readings[:defaultListLimit])
				tell("There are more; --limit N shows them.")
			default:
				showItems(readings)
			}
		})
	})
}
