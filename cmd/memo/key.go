package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
)

func keyCommand() *cli.Command {
	list := listing[api.Key]{
		usage:   "list your account's keys",
		fetch:   (*client.Client).Keys,
		columns: []string{"ID", "NAME", "MEMBER", "CREATED", "ACCESS"},
		rows: func(key api.Key) [][]string {
			access := "read and write"
			if key.ReadOnly {
				access = "read-only"
			}
			return [][]string{{key.ID, key.Name, key.Member, localMinute(key.Created), access}}
		},
	}
	return &cli.Command{
		Name:  "key",
		Usage: "make, list and revoke API keys, such as for CI",
		Subcommands: []*cli.Command{
			{
				Name:        "create",
				Usage:       "make a key that acts as you, and print it this once",
				Description: "It reads all that you do, your private notes included.",
				Flags:       []cli.Flag{stringFlag("name", "what it is for, as a `NAME` such as ci"), boolFlag("read-only", "let it change nothing"), jsonFlag()},
				Action:      runKeyCreate,
			},
			list.command(),
			{
				Name:      "revoke",
				Usage:     "refuse a key from its next request on, by its id, its name or the key itself",
				ArgsUsage: "ID_OR_NAME",
				Flags:     []cli.Flag{jsonFlag()},
				Action:    inAccount(runKeyRevoke),
			},
		},
	}
}

func runKeyCreate(c *cli.Context) error {
	if c.String("name") == "" {
		return usagef(c, "--name NAME is missing; say what the key is for, as in --name ci")
	}
	return withAccount(c, func(memo *client.Client) error {
		key, err := memo.CreateKey(c.Context, api.NewKey{Name: c.String("name"), ReadOnly: c.Bool("read-only")})
		if err != nil {
			return err
		}
		return report(c, key, func() {
			say("%s", key.Secret)
			if memo.Gateway() == client.LocalGateway {
				tell("It is shown this once. Set it as MEMO_API_KEY. It is the embedded gateway's, so it works on this machine alone.")
			} else {
				tell("It is shown this once. Set it as MEMO_API_KEY, with MEMO_GATEWAY_URL=%s in CI.\n"+
					"On another machine of yours, set it for one `memo init --gateway %[1]s --save-key`.", memo.Gateway())
			}
		})
	})
}

func runKeyRevoke(c *cli.Context, memo *client.Client) error {
	ref := c.Args().First()
	me, err := memo.Me(c.Context)
	if err != nil {
		return err
	}
	if mayName(ref, me.Key.ID, me.Key.Name) || protocol.SecretID(ref) == me.Key.ID {
		if err := confirmLockout(c.Context, "That is the key that you are using."); err != nil {
			return err
		}
	}
	key, err := memo.RevokeKey(c.Context, ref)
	if err != nil {
		return err
	}
	if key.ID == me.Key.ID {
		warn("that is the key that you were using; set MEMO_API_KEY to another, or run `memo init` to see how to get one")
	}
	return report(c, key, func() { say("Revoked %s's key %s (%s).", key.Member, key.Name, key.ID) })
}
