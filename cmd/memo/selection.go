package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

// selectionFlags are the filters that list and search share.
func selectionFlags() []cli.Flag {
	return []cli.Flag{
		listFlag("state", "only notes in `STATE`: "+joinNames(workspace.States())),
		listFlag("type", "only notes of `TYPE`"),
		listFlag("tag", "only notes with `TAG`"),
		listFlag("path", "only notes with evidence in the file or folder `PATH`"),
	}
}

func selectionFrom(c *cli.Context) (selection client.Selection, err error) {
	selection.Tags, selection.Paths, selection.Limit = c.StringSlice("tag"), c.StringSlice("path"), c.Int("limit")
	if selection.Types, err = parseEach(c, "type", workspace.ParseType); err != nil {
		return selection, err
	}
	selection.States, err = parseEach(c, "state", workspace.ParseState)
	return selection, err
}
