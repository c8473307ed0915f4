package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
)

const nothingDeleted = "Only future notes move. Nothing is deleted: the pipeline's notes can still be read and\nexported with --workspace ID."

func pipelineCommand() *cli.Command {
	list := listing[api.Pipeline]{
		usage:   "list your account's pipelines and their repos",
		fetch:   (*client.Client).Pipelines,
		columns: []string{"PIPELINE", "WORKSPACE", "REPO", "ENVIRONMENT"},
		rows: func(p api.Pipeline) (rows [][]string) {
			for _, r := range p.Repos {
				rows = append(rows, []string{p.Name, p.Workspace, r.Repo, r.Environment})
			}
			if len(rows) == 0 {
				rows = append(rows, []string{p.Name, p.Workspace, "(no repos)", ""})
			}
			return rows
		},
		none: "No pipelines. `memo pipeline create` makes one.",
	}
	return &cli.Command{
		Name:  "pipeline",
		Usage: "group the repos of one product on one workspace",
		Subcommands: []*cli.Command{
			pipelineCreateCommand(),
			pipelineAddCommand(),
			list.command(),
			{
				Name:        "remove",
				Usage:       "return a repo, by default this clone's, to the workspace that it had before",
				ArgsUsage:   "[REMOTE]",
				Description: nothingDeleted,
				Flags:       []cli.Flag{jsonFlag()},
				Action:      inAccount(runPipelineRemove),
			},
			{
				Name:        "delete",
				Usage:       "return all of a pipeline's repos to where they were, and free its name",
				ArgsUsage:   "NAME",
				Description: nothingDeleted,
				Flags:       []cli.Flag{jsonFlag()},
				Action:      inAccount(runPipelineDelete),
			},
		},
	}
}

func runPipelineRemove(c *cli.Context, memo *client.Client) error {
	repo := "."
	if c.Args().Present() { // an empty argument is a script's mistake, and not this clone
		repo = c.Args().First()
	}
	change, err := memo.LeavePipeline(c.Context, repo)
	if err != nil {
		return err
	}
	return reportMoves(c, memo, change, func() { showDepartures(change) })
}

func runPipelineDelete(c *cli.Context, memo *client.Client) error {
	change, err := memo.DeletePipeline(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	return reportMoves(c, memo, change, func() {
		say("Deleted the pipeline %s.", change.Name)
		showDepartures(change)
	})
}
