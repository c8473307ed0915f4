package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/textfmt"
)

// reportMoves also builds this clone's graph in the workspace that it has moved to.
func reportMoves(c *cli.Context, memo *client.Client, change *client.PipelineChange, plain func()) error {
	if err := report(c, change, plain); err != nil || len(change.Moves) == 0 {
		return err
	}
	warnOfGuests(c.Context, memo, change)
	if change.Followed == "" {
		tell("Run `memo init` in each clone of the repos that moved, to pick this up.")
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

func showPipelinePlan(show printer, memo *client.Client, plan *client.PipelineChange, copying bool) {
	show("The plan for the pipeline %s, on %s:", plan.Name, describeGateway(memo.Gateway()))
	showMoves(show, plan, func(m api.Move) string {
		from := "leaves its workspace"
		if m.FromPipeline != "" {
			from = "leaves the pipeline " + m.FromPipeline
		}
		switch {
		case m.From == "":
			return "has no workspace yet"
		case m.Items == 0:
			return from
		case copying:
			return fmt.Sprintf("%s, with a copy of its %s", from, textfmt.Count(m.Items, "note"))
		}
		return fmt.Sprintf("%s; its %s will stay there", from, textfmt.Count(m.Items, "note"))
	})
}

func showArrivals(memo *client.Client, change *client.PipelineChange, request api.NewPipeline) {
	if request.Extend {
		say("Added %s to the pipeline %s.", textfmt.Count(len(change.Moves), "repo"), change.Name)
	} else {
		say("Created the pipeline %s on %s, as workspace %s.", change.Name, describeGateway(memo.Gateway()), change.Workspace)
	}
	showMoves(say, change, func(m api.Move) string {
		switch {
		case m.Items == 0:
			return ""
		case request.CopyItems:
			return fmt.Sprintf("%s copied from workspace %s", textfmt.Count(m.Copied, "note"), m.From)
		}
		return fmt.Sprintf("%s left behind: memo list --workspace %s", textfmt.Count(m.Items, "note"), m.From)
	})
}

func showMoves(show printer, change *client.PipelineChange, remark func(api.Move) string) {
	var rows [][]string
	for _, m := range change.Moves {
		rows = append(rows, []string{"", m.Repo, m.Environment, remark(m)})
	}
	showTable(show, rows)
}
