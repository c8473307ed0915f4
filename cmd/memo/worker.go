package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness"
)

func workerCommand() *cli.Command {
	return &cli.Command{
		Name:        "worker",
		Usage:       "do the work that hooks and the status line have queued",
		Description: "They start it by themselves. Run by hand, as at the end of a CI job, it first waits for the\none that is running.",
		Action:      func(c *cli.Context) error { return harness.Work(c.Context, os.Getenv) },
	}
}
