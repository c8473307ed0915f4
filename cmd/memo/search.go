package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func searchCommand() *cli.Command {
	return &cli.Command{
		Name:  "search",
		Usage: "find notes by their words, or by the code that they are about",
		Description: "Words match in any form, and as parts of identifiers and paths. No character or word is an\n" +
			"operator, and common words such as \"the\" and \"not\" are not indexed.",
		ArgsUsage: "QUERY...",
		Flags: append(selectionFlags(), countFlag("limit", "show at most `N`", "10"),
			boolFlag("explain", "show the parts of each score"), workspaceFlag(), jsonFlag()),
		Action: runSearch,
	}
}

func runSearch(c *cli.Context) error {
	selection, err := selectionFrom(c)
	if err != nil {
		return err
	}
	selection.Brief = !c.Bool("json")
	return withClient(c, func(memo *client.Client) error {
		matches, err := memo.Explain(c.Context, phrase(c), selection)
		if err != nil {
			return err
		}
		return report(c, matches, func() {
			for _, m := range matches {
				if showItems([]workspace.Reading{m.Reading}); c.Bool("explain") {
					say("%34s%s", "", m.Parts)
				}
			}
			if len(matches) == 0 {
				tell("No note matches.")
			}
		})
	})
}
