package main

import (
	"bufio"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func graphCommand() *cli.Command {
	return &cli.Command{
		Name:  "graph",
		Usage: "export the code graph",
		Subcommands: []*cli.Command{{
			Name:   "export",
			Usage:  "print the symbols, imports and calls as JSON lines",
			Flags:  []cli.Flag{jsonLinesFlag()},
			Action: inCode(runGraphExport),
		}},
	}
}

func runGraphExport(c *cli.Context, memo *client.Client) error {
	out := bufio.NewWriter(os.Stdout)
	if err := memo.ExportGraph(c.Context, out); err != nil {
		return err
	}
	return out.Flush()
}
