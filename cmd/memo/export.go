package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/spell"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Category:    teamCategory,
		Usage:       "print every note that you may read, with its history, as JSON lines",
		Description: "Your private notes are included. `memo import` reads it back. To give notes to someone\nelse, use `memo cro export`.",
		Flags: []cli.Flag{
			workspaceFlag(),
			boolFlag("copy", "read this machine's copy, which needs no gateway and has no history"),
			boolFlag("json", "it is JSON lines either way"),
		},
		Action: runExport,
	}
}

func runExport(c *cli.Context) error {
	if c.Args().Present() {
		return usagef(c, "it prints to stdout; write `memo export > FILE`")
	}
	if c.Bool("copy") {
		return tellExported(client.ExportCopy(c.Context, clientOptions(c), os.Stdout))
	}
	return withClient(c, func(memo *client.Client) error { return tellExported(memo.Export(c.Context, os.Stdout)) })
}

func tellExported(items, private int, err error) error {
	switch {
	case err != nil:
	case private > 0:
		tell("Exported %s, including your %s.", spell.Count(items, "note"), spell.Count(private, "private one"))
	default:
		tell("Exported %s.", spell.Count(items, "note"))
	}
	return err
}
