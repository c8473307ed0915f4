package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

func moveCommand() *cli.Command {
	return &cli.Command{
		Name:  "move",
		Usage: "move this repo's shared notes between its gateway and .agents/memo",
		Description: "Shows its plan, then asks. Notes keep their ids, authors, pins, disputes and links, and this\n" +
			"clone's new notes follow them. Private and captured notes stay. If it is interrupted, run it\n" +
			"again. It exits 1 if a shared note had to stay.",
		Flags: []cli.Flag{
			stringFlag("to", "move them to `PLACE`: repo or gateway"),
			boolFlag("keep", "only copy them; a later move removes the originals"),
			boolFlag("dry-run", "show the plan, and change nothing"),
			boolFlag("yes", "do not ask, as a script must"),
			jsonFlag(),
		},
		Action: runMove,
	}
}

func runMove(c *cli.Context) error {
	to := c.String("to")
	if to != "repo" && to != "gateway" {
		return usagef(c, "say where the notes go: --to repo or --to gateway")
	}
	return withClient(c, func(memo *client.Client) error {
		how := client.Moving{ToRepo: to == "repo", Keep: c.Bool("keep"), DryRun: c.Bool("dry-run")}
		how.Confirm = func(plan *client.Moved) error {
			showMovePlan(stepPrinter(c), memo, how, plan)
			return confirmMove(c)
		}
		moved, err := memo.Move(c.Context, how)
		if err != nil {
			return err
		}
		if how.DryRun {
			return report(c, moved, func() { showMovePlan(say, memo, how, moved) })
		}
		if err := report(c, moved, func() { showMoved(memo, how, moved) }); err != nil || len(moved.Stay) == 0 {
			return err
		}
		return errReported
	})
}

func confirmMove(c *cli.Context) error {
	switch {
	case c.Bool("yes"):
		return nil
	case !canPrompt():
		return problem.New("nothing was moved, since there is no terminal to ask on", "add --yes")
	}
	return requireYes(c.Context, "Go ahead?", errors.New("nothing was moved"))
}

// placesOf names where the notes come from and where they go.
func placesOf(memo *client.Client, toRepo bool) (from, to string) {
	if toRepo {
		return describeGateway(memo.Gateway()), client.NotesFolder
	}
	return client.NotesFolder, describeGateway(memo.Gateway())
}

func showMovePlan(show printer, memo *client.Client, how client.Moving, plan *client.Moved) {
	const longestText = 60
	from, to := placesOf(memo, how.ToRepo)
	verb := "move"
	if how.Keep {
		verb = "be copied"
	}
	show("%s would %s from %s to %s.", textfmt.Count(len(plan.Notes), "shared note"), verb, from, to)
	var rows [][]string
	for _, n := range plan.Notes {
		rows = append(rows, []string{workspace.ShortID(n.ID), string(n.Type), n.Author, textfmt.Clip(n.Text, longestText)})
	}
	showTable(show, rows)
	showStaying(show, plan)
	switch {
	case len(plan.Notes) == 0:
	case !how.ToRepo:
		show("The gateway will take the files' word for their authors, confirmations, said: and ran:.")
		if !how.Keep && memo.Gateway() == client.LocalGateway {
			show("No one else can reach that gateway, so your teammates lose these notes once you commit.")
		}
	case how.Keep || memo.Gateway() == client.LocalGateway:
		show("Once you commit them, everyone who can read the repo can read them.")
	default:
		show("Once you commit them, everyone who can read the repo can read them. Your teammates lack them\n" +
			"until they have that commit, unless you move with --keep now, and again after the merge.")
	}
}

func showStaying(show printer, moved *client.Moved) {
	for _, kept := range moved.Stay {
		show("%s stays: %s.", workspace.ShortID(kept.ID), textfmt.OneLine(kept.Reason))
	}
}

func showMoved(memo *client.Client, how client.Moving, moved *client.Moved) {
	from, to := placesOf(memo, how.ToRepo)
	done := fmt.Sprintf("Moved %s to %s.", textfmt.Count(len(moved.Notes), "note"), to)
	if len(moved.Notes) == 0 {
		done = fmt.Sprintf("No shared note moved from %s.", from)
	} else if how.Keep {
		done = fmt.Sprintf("Copied %s to %s.", textfmt.Count(len(moved.Notes), "note"), to)
	}
	_, newNotes := placesOf(memo, moved.InRepo)
	say("%s This clone's new notes go to %s.", done, newNotes)
	showStaying(say, moved)
	switch {
	case len(moved.Notes) == 0:
	case how.ToRepo:
		tell("Commit %s to share them.", client.NotesFolder)
	case !how.Keep:
		tell("Commit the removal of their files from %s.", client.NotesFolder)
	}
	if moved.Backup != "" {
		tell("Their histories are saved in %s, from which `memo import` brings the notes back.", moved.Backup)
	}
}
