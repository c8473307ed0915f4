package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness"
)

func workerCommand() *cli.Command {
	return &cli.Command{
		Name:        "worker",
		Hidden:      true,
		Usage:       "do the work that hooks and the status line have queued, then exit",
		Description: "They start it by themselves. Run by hand, it first waits for the one that is running.",
		Action:      func(c *cli.Context) error { return harness.Work(c.Context, os.Getenv) },
	}
}
