package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
)

func gatewayInviteCommand() *cli.Command {
	return &cli.Command{
		Name:        "invite",
		Usage:       "make a single-use invite to an account, and the account if it is new",
		Description: "For the operator, on the gateway's machine. Members invite others with `memo invite`.",
		Flags: []cli.Flag{
			dbFlag(),
			stringFlag("account", "the account's `NAME`"),
			stringFlag("name", "the new member's `NAME` (default: their git user.name)"),
			stringFlag("member", "re-admit the existing member `NAME`, who has lost every key"),
			expiresFlag(),
			jsonFlag(),
		},
		Action: runGatewayInvite,
	}
}

func runGatewayInvite(c *cli.Context) error {
	if c.String("account") == "" {
		return usagef(c, "--account NAME is missing")
	}
	request, err := newCodeFrom(c)
	if err != nil {
		return err
	}
	invite, readmits := (*gateway.Gateway).Invite, c.IsSet("member")
	if readmits {
		if c.IsSet("name") {
			return usagef(c, "choose one of --name, for a new member, and --member")
		}
		invite, request.Name = (*gateway.Gateway).Readmit, c.String("member")
	}
	return withGateway(c, readmits, func(g *gateway.Gateway) error {
		code, err := invite(g, c.Context, c.String("account"), request)
		if err != nil {
			return err
		}
		return report(c, code, func() {
			say("%s", code.Secret)
			tell("It works once, until %s. In a clone, with the URL that %s is served at:\n  memo init --gateway URL --invite CODE",
				localMinute(code.Expires), g.Database())
			if readmits {
				tell("Whoever redeems it becomes %s, private notes included. Their lost keys work until `memo key revoke`.", code.Name)
			}
		})
	})
}
