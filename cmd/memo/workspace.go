package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/textfmt"
)

func workspaceCommand() *cli.Command {
	list := listing[api.Workspace]{
		usage:   "list the workspaces that you may read, those that no repo uses any more included",
		fetch:   (*client.Client).Workspaces,
		columns: []string{"ID", "NAME", "NOTES", "ROLE", "STATUS"},
		rows: func(w api.Workspace) [][]string {
			return [][]string{{w.ID, w.Name, textfmt.Number(w.Items), string(w.Role), describeUse(w)}}
		},
		none:   "No workspaces. `memo init` in a clone makes its repo's.",
		advice: "To read one, add --workspace ID to list, search, get, export or cro export.",
	}
	return &cli.Command{
		Name:        "workspace",
		Usage:       "find workspaces, past and present",
		Subcommands: []*cli.Command{list.command()},
	}
}

func describeUse(w api.Workspace) string {
	switch {
	case len(w.Repos) == 0:
		return "no longer in use"
	case w.Pipeline != "":
		return "pipeline of " + textfmt.Count(len(w.Repos), "repo")
	}
	return "in use"
}
