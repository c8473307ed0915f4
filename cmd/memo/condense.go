package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness"
	"github.com/memo/memo/internal/textfmt"
)

func condenseCommand() *cli.Command {
	return &cli.Command{
		Name:        "condense",
		Usage:       "fold your observations into summaries, and delete those that have expired",
		Description: "Hooks do this by themselves as observations add up. Running it again changes nothing.",
		Flags:       []cli.Flag{jsonFlag()},
		Action: inWorkspace(func(c *cli.Context, memo *client.Client) error {
			done, err := harness.Condense(c.Context, memo, os.Getenv)
			if err != nil {
				return err
			}
			return report(c, done, func() {
				if done.Observations == 0 {
					say("There is nothing to fold.")
				} else {
					say("Folded %s; `memo list --type summary` shows the result.", textfmt.Count(done.Observations, "observation"))
				}
			})
		}),
	}
}
