package main

import (
	"os"
	"path/filepath"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
)

func gatewayCommand() *cli.Command {
	return &cli.Command{
		Name:        "gateway",
		Category:    teamCategory,
		Usage:       "run a gateway for a team",
		Subcommands: []*cli.Command{gatewayServeCommand(), gatewayInviteCommand()},
	}
}

func dbFlag() cli.Flag {
	return &cli.StringFlag{Name: "db", Usage: "a SQLite file or a postgres:// URL, as `DB`", EnvVars: []string{"MEMO_GATEWAY_DB"}, DefaultText: "gateway.db in memo's folder"}
}

// databasePath keeps a served gateway's data apart from the embedded one's.
func databasePath(c *cli.Context) (string, error) {
	if c.IsSet("db") {
		return c.String("db"), nil
	}
	dir, err := home.Dir(os.Getenv)
	return filepath.Join(dir, "gateway.db"), err
}

func gatewayInviteCommand() *cli.Command {
	return &cli.Command{
		Name:        "invite",
		Usage:       "make a single-use invite to an account, and the account if it is new",
		Description: "For the operator, on the gateway's machine. Members invite others with `memo invite`.",
		Flags: []cli.Flag{
			dbFlag(),
			stringFlag("account", "the account's `NAME`"),
			stringFlag("name", "the new member's `NAME` (default: their git user.name)"),
			expiresFlag(),
			jsonFlag(),
		},
		Action: runGatewayInvite,
	}
}

func runGatewayInvite(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	if c.String("account") == "" {
		return usagef(c, "--account NAME is missing")
	}
	request, err := newCodeFrom(c)
	if err != nil {
		return err
	}
	path, err := databasePath(c)
	if err != nil {
		return err
	}
	g, err := gateway.Open(c.Context, gateway.Options{DB: path})
	if err != nil {
		return err
	}
	defer func() { _ = g.Close() }()
	code, err := g.Invite(c.Context, c.String("account"), request)
	if err != nil {
		return err
	}
	return report(c, code, func() {
		say("%s", code.Secret)
		tell("It works once, until %s. In a clone:\n  memo init --gateway URL --invite CODE", code.Expires.Local().Format(minuteLayout))
	})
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
