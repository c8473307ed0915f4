package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/home"
)

func gatewayCommand() *cli.Command {
	return &cli.Command{
		Name:  "gateway",
		Usage: "run a gateway for a team",
		Subcommands: []*cli.Command{
			gatewayServeCommand(), gatewayInviteCommand(), gatewayWorkspacesCommand(), gatewayAuditCommand(), gatewayDepositsCommand(),
			gatewayBackupCommand(), gatewayRestoreCommand(), gatewayMoveCommand(), gatewayExportCommand(), gatewayEraseCommand(),
		},
	}
}

func dbFlag() cli.Flag {
	return &cli.StringFlag{Name: "db", Usage: "use the database `DB`: a SQLite file or a postgres:// URL", EnvVars: settingEnv("db"), DefaultText: "gateway.db in memo's folder"}
}

// databaseName keeps a served gateway's data apart from the embedded one's.
func databaseName(c *cli.Context) (string, error) {
	if c.IsSet("db") {
		return c.String("db"), nil
	}
	dir, err := home.Dir(os.Getenv)
	return home.Folder(dir).GatewayDB(), err
}

// existing is for a command that a mistyped --db must not give an empty database.
const existing = true

func withGateway(c *cli.Context, mustExist bool, do func(*gateway.Gateway) error) error {
	db, err := databaseName(c)
	if err != nil {
		return err
	}
	g, err := gateway.Open(c.Context, gateway.Options{DB: db, MustExist: mustExist})
	if err != nil {
		return err
	}
	defer func() { _ = g.Close() }()
	return do(g)
}

// operate is the action of an operator's command that has nothing to check first.
func operate(do func(*cli.Context, *gateway.Gateway) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		return withGateway(c, existing, func(g *gateway.Gateway) error { return do(c, g) })
	}
}
