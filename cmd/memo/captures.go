package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
)

func capturesCommand() *cli.Command {
	return &cli.Command{
		Name:  "captures",
		Usage: "manage the notes that hooks captured",
		Subcommands: []*cli.Command{{
			Name:  "withdraw",
			Usage: "remove all your unshared captured notes from the gateway, and keep them on this machine",
			Description: "It covers every workspace on the gateway. Notes that you have shared stay, and so does\n" +
				"whatever the gateway's backups hold.",
			Flags:  []cli.Flag{jsonFlag()},
			Action: inAccount(runCapturesWithdraw),
		}},
	}
}

func runCapturesWithdraw(c *cli.Context, memo *client.Client) error {
	done, err := memo.WithdrawCaptures(c.Context)
	if err != nil && done != nil && done.Items > 0 {
		return fmt.Errorf("%w\nit stopped after %s; run it again for the rest", err, textfmt.Count(done.Items, "note"))
	} else if err != nil {
		return err
	}
	return report(c, done, func() {
		if say("Removed %s from %s.", textfmt.Count(done.Items, "captured note"), describeGateway(memo.Gateway())); done.Items > 0 {
			tell("This machine keeps them: `memo list --tag captured` shows a repo's.")
		}
		if memo.Gateway() == client.LocalGateway {
			tell("To remove those on a team's gateway, run this in a clone that has joined it.")
		}
	})
}
