package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness"
)

func hookCommand() *cli.Command {
	return &cli.Command{
		Name:      "hook",
		Usage:     "answer a harness's event, whose JSON is on stdin",
		ArgsUsage: "EVENT",
		Description: "EVENT is the harness's own name, such as SessionStart. A hook always exits 0, and logs\n" +
			"what went wrong to logs/hooks.log in memo's folder.",
		Flags: []cli.Flag{
			stringFlag("harness", "the caller's `NAME`: claude, codex, copilot, cursor, gemini or opencode"),
			boolFlag("plugin", "do nothing where init has wired the same hook"),
			boolFlag("committed", "do nothing where this clone has the same hook in a local file"),
		},
		OnUsageError: ignoreUsageError,
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				warn("EVENT is missing\nsee `memo hook --help`")
			} else if !isDoctorProbe() {
				options := harness.HookOptions{
					Event: c.Args().First(), Harness: c.String("harness"), Plugin: c.Bool("plugin"), Committed: c.Bool("committed"),
					Version: c.App.Version, Getenv: os.Getenv,
				}
				harness.Hook(c.Context, options, os.Stdin, os.Stdout)
			}
			return nil
		},
	}
}

// ignoreUsageError keeps the exit status 0: a harness takes 2 for "block the agent".
func ignoreUsageError(c *cli.Context, err error, isSubcommand bool) error {
	warn("%v", onUsageError(c, err, isSubcommand))
	return nil
}
