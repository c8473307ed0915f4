package main

import (
	"context"
	"slices"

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
			list.command(),
			{
				Name:        "remove",
				Usage:       "return a repo, by default this clone's, to the workspace that it had before",
				ArgsUsage:   "[REMOTE]",
				Description: nothingDeleted,
				Flags:       []cli.Flag{jsonFlag()},
				Action:      runPipelineRemove,
			},
			{
				Name:        "delete",
				Usage:       "return all of a pipeline's repos to where they were, and free its name",
				ArgsUsage:   "NAME",
				Description: nothingDeleted,
				Flags:       []cli.Flag{jsonFlag()},
				Action:      withOne(runPipelineDelete),
			},
		},
	}
}

func runPipelineRemove(c *cli.Context) error {
	repo := "."
	if c.Args().Present() {
		repo = c.Args().First()
	}
	return withAccount(c, func(memo *client.Client) error {
		change, err := memo.LeavePipeline(c.Context, repo)
		if err != nil {
			return err
		}
		return reportMoves(c, memo, change, func() { showDepartures(change) })
	})
}

func runPipelineDelete(c *cli.Context, memo *client.Client, name string) error {
	change, err := memo.DeletePipeline(c.Context, name)
	if err != nil {
		return err
	}
	return reportMoves(c, memo, change, func() {
		say("Deleted the pipeline %s.", change.Name)
		showDepartures(change)
	})
}

// warnOfGuests names those whom a move leaves behind: a join code is for one workspace.
func warnOfGuests(ctx context.Context, memo *client.Client, change *client.PipelineChange) {
	everyone, _ := memo.Members(ctx) // it is only advice
	for _, m := range everyone {
		if m.Role == api.RoleGuest && slices.ContainsFunc(change.Moves, func(move api.Move) bool { return move.From == m.Workspace }) {
			tell("%s is a guest of %s, and does not move without a new `memo join-code`.", m.Name, m.WorkspaceName)
		}
	}
}

func showDepartures(change *client.PipelineChange) {
	for _, m := range change.Moves {
		where := "is back in its earlier workspace, " + m.To
		if m.To == "" {
			where = "has no workspace until `memo init` makes one"
		}
		say("%s has left %s, and %s.", m.Repo, change.Name, where)
	}
	tell("The pipeline's notes stay where they are:\n  memo list --workspace %s", change.Workspace)
}

// reportMoves also builds this clone's graph in the workspace that it has moved to.
func reportMoves(c *cli.Context, memo *client.Client, change *client.PipelineChange, plain func()) error {
	if err := report(c, change, plain); err != nil || len(change.Moves) == 0 {
		return err
	}
	warnOfGuests(c.Context, memo, change)
	if change.Followed == "" {
		tell("Run `memo init` in each clone to pick this up.")
		return nil
	}
	if slices.ContainsFunc(change.Moves, func(m api.Move) bool { return m.Repo == change.Followed && m.To == "" }) {
		tell("This clone has left too. Run `memo init` in it, and in every other, to go on.")
		return nil
	}
	tell("This clone has moved too. Run `memo init` in every other to pick this up.")
	err := withClient(c, func(moved *client.Client) error {
		_, err := syncWithProgress(c.Context, moved)
		return err
	})
	if err != nil {
		warn("its graph was not built there: %v; `memo sync` tries again", err)
	}
	return nil
}
