package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func searchCommand() *cli.Command {
	return &cli.Command{
		Name:      "search",
		Category:  readCategory,
		Usage:     "find notes by their words",
		ArgsUsage: "QUERY",
		Flags:     append(selectionFlags(), countFlag("limit", "show at most `N`", "10"), workspaceFlag(), jsonFlag()),
		Action:    runSearch,
	}
}

func runSearch(c *cli.Context) error {
	if !c.Args().Present() {
		return usagef(c, "QUERY is missing")
	}
	selection, err := selectionFrom(c)
	if err != nil {
		return err
	}
	return withClient(c, func(memo *client.Client) error {
		readings, err := memo.Search(c.Context, phrase(c), selection)
		if err != nil {
			return err
		}
		return report(c, readings, func() {
			if showItems(readings); len(readings) == 0 {
				tell("No note matches.")
			}
		})
	})
}
