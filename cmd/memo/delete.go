package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func deleteCommand() *cli.Command {
	return &cli.Command{
		Name:        "delete",
		Category:    itemsCategory,
		Usage:       "remove a note for everyone, for good",
		ArgsUsage:   "ID",
		Description: "Purges its text and history from the gateway, and from each machine's copy at its next\ncall. A frozen bundle keeps it. `memo done` puts a note away, and can be undone.",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      runDelete,
	}
}

func runDelete(c *cli.Context) error {
	args, err := arguments(c, "ID")
	if err != nil {
		return err
	}
	return withClient(c, func(memo *client.Client) error {
		r, err := memo.Delete(c.Context, args[0])
		if err != nil {
			return err
		}
		return report(c, r, func() { say("%s deleted", workspace.ShortID(r.ID)) })
	})
}
