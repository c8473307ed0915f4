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
		Name:     "gateway",
		Category: teamCategory,
		Usage:    "run a gateway for a team",
		Subcommands: []*cli.Command{
			gatewayServeCommand(), gatewayInviteCommand(), gatewayWorkspacesCommand(), gatewayAuditCommand(), gatewayDepositsCommand(),
			gatewayBackupCommand(), gatewayRestoreCommand(), gatewayMoveCommand(), gatewayExportCommand(), gatewayEraseCommand(),
		},
	}
}

func dbFlag() cli.Flag {
	return &cli.StringFlag{Name: "db", Usage: "a SQLite file or a postgres:// URL, as `DB`", EnvVars: settingEnv("db"), DefaultText: "gateway.db in memo's folder"}
}

// databaseName keeps a served gateway's data apart from the embedded one's.
func databaseName(c *cli.Context) (string, error) {
	if c.IsSet("db") {
		return c.String("db"), nil
	}
	dir, err := home.Dir(os.Getenv)
	return filepath.Join(dir, "gateway.db"), err
}

// existing is for a command that a mistyped --db must not give an empty database.
const existing = true

func withGateway(c *cli.Context, mustExist bool, do func(*gateway.Gateway) error) error {
	db, err := databaseName(c)
	if err != nil {
		return err
	}
	return openGateway(c, gateway.Options{DB: db, MustExist: mustExist}, do)
}

func openGateway(c *cli.Context, options gateway.Options, do func(*gateway.Gateway) error) error {
	g, err := gateway.Open(c.Context, options)
	if err != nil {
		return err
	}
	defer func() { _ = g.Close() }()
	return do(g)
}

// operate is the action of an operator's command that takes no arguments.
func operate(do func(*cli.Context, *gateway.Gateway) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if _, err := arguments(c); err != nil {
			return err
		}
		return withGateway(c, existing, func(g *gateway.Gateway) error { return do(c, g) })
	}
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
			stringFlag("member", "re-admit the existing member `NAME`, who has lost every key"),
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
			tell("It works once, until %s. In a clone:\n  memo init --gateway URL --invite CODE", localMinute(code.Expires))
			if readmits {
				tell("Whoever redeems it becomes %s, private notes included. Their lost keys work until `memo key revoke`.", code.Name)
			}
		})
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
