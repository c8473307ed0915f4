package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
)

func retrieveCommand() *cli.Command {
	return &cli.Command{
		Name:      "retrieve",
		Usage:     "ask the code graph: symbols, signatures, callers and callees",
		ArgsUsage: "QUERY...",
		Description: "QUERY is a name, path#name, a file or folder, a phrase, \"what does a change to X affect\"\n" +
			"or \"how does A reach B\". Uncommitted and untracked files count. It needs no init.",
		Flags:  []cli.Flag{countFlag("budget", "spend at most `N` tokens", "2000"), jsonFlag()},
		Action: inCode(runRetrieve),
	}
}

func runRetrieve(c *cli.Context, memo *client.Client) error {
	result, err := memo.Retrieve(c.Context, phrase(c), c.Int("budget"))
	if err != nil {
		return err
	}
	return report(c, result, func() { showBudgeted(result.Text) })
}
