package main

import (
	"context"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
)

func inviteCommand() *cli.Command {
	return &cli.Command{
		Name:        "invite",
		Usage:       "admit a teammate to your account, and so to all of its workspaces",
		UsageText:   "memo invite [flags]\nmemo invite COMMAND",
		Flags:       []cli.Flag{stringFlag("name", "the new member's `NAME` (default: their git user.name)"), expiresFlag(), jsonFlag()},
		Subcommands: codeCommands("invite", "invite"),
		Action: func(c *cli.Context) error {
			return makeCode(c, withAccount, (*client.Client).Invite, "Your teammate runs, in a clone:\n  memo init --gateway %s --invite CODE")
		},
	}
}

func joinCodeCommand() *cli.Command {
	return &cli.Command{
		Name:      "join-code",
		Usage:     "admit a guest from another account to this workspace alone",
		UsageText: "memo join-code [flags]\nmemo join-code COMMAND",
		Description: "A guest reads, writes and disputes, and changes only their own notes. They need an account\n" +
			"on the same gateway, which its operator makes with `memo gateway invite --account NAME`.",
		Flags:       []cli.Flag{stringFlag("name", "the `NAME` of whom it is for, to find it by"), expiresFlag(), jsonFlag()},
		Subcommands: codeCommands("join", "join code"),
		Action: func(c *cli.Context) error {
			return makeCode(c, withClient, (*client.Client).JoinCode,
				"Your guest, who needs an account of their own there, runs in a clone:\n  memo init --gateway %s --join CODE")
		},
	}
}

// makeCode gives howTo the gateway's URL.
func makeCode(
	c *cli.Context, with func(*cli.Context, func(*client.Client) error) error,
	create func(*client.Client, context.Context, api.NewCode) (*api.Code, error), howTo string,
) error {
	if c.Args().Present() {
		return usagef(c, "unexpected argument %q; choose list or revoke, or say whom it is for with --name", c.Args().First())
	}
	request, err := newCodeFrom(c)
	if err != nil {
		return err
	}
	return with(c, func(memo *client.Client) error {
		code, err := create(memo, c.Context, request)
		if err != nil {
			return err
		}
		return report(c, code, func() {
			say("%s", code.Secret)
			tell("It works once, until %s. "+howTo, localMinute(code.Expires), memo.Gateway())
		})
	})
}

func codeCommands(kind, noun string) []*cli.Command {
	list := listing[api.Code]{
		usage: "list the " + noun + "s that can still be used",
		fetch: func(memo *client.Client, ctx context.Context) ([]api.Code, error) {
			codes, err := memo.Codes(ctx)
			return slices.DeleteFunc(codes, func(code api.Code) bool { return code.Kind != kind }), err
		},
		columns: []string{"ID", "FOR", "EXPIRES", "ADMITS TO"},
		rows: func(code api.Code) [][]string {
			admits := "the account"
			if code.Workspace != "" {
				admits = "workspace " + code.Workspace
			}
			return [][]string{{code.ID, code.Name, localMinute(code.Expires), admits}}
		},
		none: "No " + noun + " is open.",
	}
	return []*cli.Command{list.command(), {
		Name:      "revoke",
		Usage:     "revoke one that has not been used, by its id, whom it is for, or the code itself",
		ArgsUsage: "ID_OR_NAME",
		Flags:     []cli.Flag{jsonFlag()},
		Action: inAccount(func(c *cli.Context, memo *client.Client) error {
			code, err := memo.RevokeCode(c.Context, c.Args().First())
			if err != nil {
				return err
			}
			return report(c, code, func() { say("Revoked the code %s.", joinSome(" for ", code.ID, code.Name)) })
		}),
	}}
}

func expiresFlag() cli.Flag {
	return stringFlag("expires", "let it expire after `DURATION`, such as 12h or 30d (default: 7d)")
}

func newCodeFrom(c *cli.Context) (api.NewCode, error) {
	request := api.NewCode{Name: c.String("name")}
	if c.IsSet("expires") {
		life, err := parseDuration(c.String("expires"))
		if err != nil {
			return request, usagef(c, "--expires: %v", err)
		}
		request.TTLSeconds = int64(life / time.Second)
	}
	return request, nil
}
