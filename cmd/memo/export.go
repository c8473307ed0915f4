package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
)

func exportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       "print every note that you may read, with its history, as JSON lines",
		UsageText:   "memo export [flags] > FILE",
		Description: "Your private notes are included. `memo import` reads it back. To give notes to someone\nelse, use `memo cro export`.",
		Flags: []cli.Flag{
			workspaceFlag(),
			boolFlag("offline", "read this machine's copy, which needs no gateway and has no history"),
			jsonLinesFlag(),
		},
		Action: runExport,
	}
}

func runExport(c *cli.Context) error {
	if c.Args().Present() {
		return usagef(c, "it prints to stdout; write `memo export > FILE`")
	}
	if c.Bool("offline") {
		return tellExported(client.ExportCopy(c.Context, clientOptions(c), os.Stdout))
	}
	err := withClient(c, func(memo *client.Client) error { return tellExported(memo.Export(c.Context, os.Stdout)) })
	if errors.Is(err, client.ErrUnreachable) {
		return fmt.Errorf("%w\n`memo export --offline` prints this machine's copy, without the notes' history", err)
	}
	return err
}

func tellExported(exported *client.Exported, err error) error {
	switch {
	case err != nil:
	case exported.Private > 0:
		tell("Exported %s, including your %s.", textfmt.Count(exported.Items, "note"), textfmt.Count(exported.Private, "private one"))
	default:
		tell("Exported %s.", textfmt.Count(exported.Items, "note"))
	}
	return err
}
