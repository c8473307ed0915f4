package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name:        "mcp",
		Usage:       "serve memo's tools to an agent, over stdio",
		Description: "Finds the repo from the working folder, or from MEMO_WORKSPACE_ID with MEMO_REPO_REF.\nExits when stdin closes.",
		Action: func(c *cli.Context) error {
			options := harness.MCPOptions{Client: clientOptions(c), Version: c.App.Version, NoSync: isDoctorProbe()}
			return harness.ServeMCP(c.Context, options, os.Stdin, os.Stdout)
		},
	}
}
