package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/protocol"
)

func gatewayBackupCommand() *cli.Command {
	return &cli.Command{
		Name:        "backup",
		Usage:       "copy the database to a new file, even while it is served",
		ArgsUsage:   "FILE",
		Description: "The file is SQLite, whichever kind the database is, and restores to either kind.\nIt holds private notes too.",
		Flags:       []cli.Flag{dbFlag(), jsonFlag()},
		Action: operate(func(c *cli.Context, g *gateway.Gateway) error {
			if err := g.Backup(c.Context, c.Args().First()); err != nil {
				return err
			}
			from, to := g.Database(), c.Args().First()
			return report(c, map[string]string{"from": from, "to": to}, func() { say("Backed up %s to %s", from, to) })
		}),
	}
}

func gatewayRestoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "restore",
		Usage:     "fill the database from a backup",
		ArgsUsage: "FILE",
		Description: "Stop the database's gateways first. Clients then rebuild their copies.\n" +
			"Payments, members, keys, removals and changes to private carry over from the database\n" +
			"that is replaced, so restore over it and do not delete it first.",
		Flags: []cli.Flag{dbFlag(), replaceFlag(), jsonFlag()},
		Action: func(c *cli.Context) error {
			to, err := databaseName(c)
			if err != nil {
				return err
			}
			restored, err := restoreDatabase(c, c.Args().First(), to)
			if err != nil {
				return err
			}
			return reportRestore(c, "Restored", restored)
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
			restored, err := restoreDatabase(c, from, c.String("to"))
			if err != nil {
				return err
			}
			if restored.Replaced == protocol.ReplacedNothing { // the source is the latest there is
				restored.Check = []string{}
			}
			return reportRestore(c, "Copied", restored)
		},
	}
}

func replaceFlag() cli.Flag {
	return boolFlag("replace", "fill a database that is in use, keeping its payments, members and removals")
}

func restoreDatabase(c *cli.Context, from, to string) (*protocol.Restored, error) {
	restored, err := gateway.Restore(c.Context, from, to, c.Bool("replace"))
	if errors.Is(err, gateway.ErrNotEmpty) {
		return nil, fmt.Errorf("%w; choose an empty database, or pass --replace", err)
	} else if err != nil {
		return nil, fmt.Errorf("nothing was copied: %w", err)
	}
	return restored, nil
}

func reportRestore(c *cli.Context, verb string, r *protocol.Restored) error {
	const mostNames = 10
	return report(c, r, func() {
		say("%s %s to %s", verb, r.From, r.To)
		if r.SetAside != "" {
			say("The database that was there is damaged, and is now %s", r.SetAside)
		}
		if len(r.Carried) > 0 {
			say("Carried over from the database that was replaced:")
		} else if r.Replaced == protocol.ReplacedSame {
			say("The database that was replaced had nothing to carry over.")
		}
		for _, carried := range r.Carried {
			names := strings.Join(carried.Names[:min(len(carried.Names), mostNames)], ", ")
			if len(carried.Names) > mostNames {
				names += ", and more that --json lists"
			}
			say("  %s", strings.TrimSpace(fmt.Sprintf("%-20s %d  %s", strings.ReplaceAll(carried.Kind, "_", " "), carried.Count, names)))
		}
		if len(r.Check) > 0 {
			say("Check before you serve it:")
		}
		for _, advice := range r.Check {
			say("  - %s", advice)
		}
	})
}
