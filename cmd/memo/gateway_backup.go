package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
)

func gatewayBackupCommand() *cli.Command {
	return &cli.Command{
		Name:        "backup",
		Usage:       "copy the database to a new file, even while it is served",
		ArgsUsage:   "FILE",
		Description: "The file is SQLite, whichever kind the database is, and restores to either kind.\nIt holds private notes too.",
		Flags:       []cli.Flag{dbFlag(), jsonFlag()},
		Action: func(c *cli.Context) error {
			return withGateway(c, existing, func(g *gateway.Gateway) error {
				if err := g.Backup(c.Context, c.Args().First()); err != nil {
					return err
				}
				return reportCopy(c, "Backed up", g.Database(), c.Args().First())
			})
		},
	}
}

func gatewayRestoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "restore",
		Usage:     "fill the database from a backup",
		ArgsUsage: "FILE",
		Description: "Stop the database's gateways first. Clients then rebuild their copies.\n" +
			"Keys that were revoked since the backup work again, so revoke them again.",
		Flags: []cli.Flag{dbFlag(), replaceFlag(), jsonFlag()},
		Action: func(c *cli.Context) error {
			to, err := databaseName(c)
			if err != nil {
				return err
			}
			return copyDatabase(c, "Restored", c.Args().First(), to)
		},
	}
}

func gatewayMoveCommand() *cli.Command {
	return &cli.Command{
		Name:        "move",
		Usage:       "copy a SQLite gateway to PostgreSQL, or back",
		Description: "Stop the gateway first, and serve the new database afterwards. Keys go on working,\nand the old database is left as it is.",
		Flags:       []cli.Flag{dbFlag(), stringFlag("to", "fill the empty database `DB`"), replaceFlag(), jsonFlag()},
		Action: func(c *cli.Context) error {
			if c.String("to") == "" {
				return usagef(c, "--to postgres://... is missing")
			}
			from, err := databaseName(c)
			if err != nil {
				return err
			}
			return copyDatabase(c, "Copied", from, c.String("to"))
		},
	}
}

func replaceFlag() cli.Flag {
	return boolFlag("replace", "discard what the database to fill holds now")
}

// copyDatabase opens the source first, so that a wrong one leaves nothing behind.
func copyDatabase(c *cli.Context, verb, from, to string) error {
	return openGateway(c, gateway.Options{DB: from, MustExist: true}, func(source *gateway.Gateway) error {
		return openGateway(c, gateway.Options{DB: to}, func(g *gateway.Gateway) error {
			if err := g.Restore(c.Context, from, c.Bool("replace")); errors.Is(err, gateway.ErrNotEmpty) {
				return fmt.Errorf("%s already has accounts; choose an empty database, or discard them with --replace", g.Database())
			} else if err != nil {
				return fmt.Errorf("nothing was copied: %w", err)
			}
			return reportCopy(c, verb, source.Database(), g.Database())
		})
	})
}

func reportCopy(c *cli.Context, verb, from, to string) error {
	return report(c, map[string]string{"from": from, "to": to}, func() { say("%s %s to %s", verb, from, to) })
}
