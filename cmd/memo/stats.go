package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness"
)

func statsCommand() *cli.Command {
	return &cli.Command{
		Name:  "stats",
		Usage: "count the notes, and the tokens that memo has spent and saved",
		Flags: []cli.Flag{jsonFlag()},
		Action: inWorkspace(func(c *cli.Context, memo *client.Client) error {
			stats, err := harness.Stats(c.Context, memo)
			if err != nil {
				return err
			}
			return report(c, stats, func() { say("%s", stats) })
		}),
	}
}
