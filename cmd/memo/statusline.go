package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness"
)

func statuslineCommand() *cli.Command {
	return &cli.Command{
		Name:  "statusline",
		Usage: "print Claude Code's status line: tokens saved by reuse, and the balance",
		Description: "Reads the harness's JSON on stdin, and updates that session's token ledger. The gateway's\n" +
			"figures are up to a minute old, so it never waits on the network. It always exits 0.",
		OnUsageError: ignoreUsageError,
		Action: func(c *cli.Context) error {
			var in io.Reader = os.Stdin
			if isTerminal(os.Stdin) {
				in = strings.NewReader("")
			}
			if !isDoctorProbe() {
				fmt.Println(harness.StatusLine(c.Context, os.Getenv, in)) // the user's own line may have colours
			}
			return nil
		},
	}
}
