package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness"
	"github.com/memo/memo/workspace"
)

func deleteCommand() *cli.Command {
	return &cli.Command{
		Name:      "delete",
		Usage:     "remove a note for everyone, for good",
		ArgsUsage: "ID",
		Description: "Purges its text and history from the gateway, and from each machine's copy at its next\ncall. A frozen bundle keeps it. `memo done` puts a note away, and can be undone.\n" +
			"Given the ID of a command's saved output, it deletes that, and the hooks' record of the command.",
		Flags:  []cli.Flag{jsonFlag()},
		Action: runDelete,
	}
}

func runDelete(c *cli.Context) error {
	if found, err := harness.DeleteOutput(c.Context, clientOptions(c), c.Args().First()); err != nil {
		return err
	} else if found {
		return report(c, map[string]string{"id": c.Args().First()}, func() { say("output %s deleted", c.Args().First()) })
	}
	return withClient(c, func(memo *client.Client) error {
		r, err := harness.Delete(c.Context, memo, c.Args().First())
		if err != nil {
			return err
		}
		return report(c, r, func() { say("%s deleted", workspace.ShortID(r.ID)) })
	})
}
