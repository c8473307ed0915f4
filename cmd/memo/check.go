package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:        "check",
		Usage:       "list the notes that the code has made stale",
		Description: "Exits 1 if there is any. Correct a note with `memo update`, or if it is still true, repin it.",
		Flags: []cli.Flag{
			stringFlag("base", "only those that this branch made stale since it left `REF`"),
			boolFlag("related", "with --base, then list the notes that bear on the branch's diff, and why"),
			listFlag("repin", "first pin the note `ID` to the code as it is now"),
			formatFlag(),
			jsonFlag(),
		},
		Action: runCheck,
	}
}

func runCheck(c *cli.Context) error {
	show, err := chooseFormat(c, showStale, sharedOnly(showStaleMarkdown), sharedOnly(showStaleAnnotations))
	if err != nil {
		return err
	}
	if c.Bool("related") && c.String("base") == "" {
		return usagef(c, "--related needs a diff; add --base REF, such as --base origin/main")
	}
	return withClient(c, func(memo *client.Client) error {
		for _, id := range c.StringSlice("repin") {
			r, err := memo.Update(c.Context, id, client.Change{Repin: true})
			if err != nil {
				return err
			}
			tell("%s repinned, and now %s", workspace.ShortID(r.ID), r.State)
		}
		stale, err := memo.Check(c.Context, c.String("base"))
		if err != nil {
			return err
		}
		if c.Bool("related") {
			err = reportRelated(c, memo, stale, show)
		} else {
			err = report(c, stale, func() { show(stale) })
		}
		if err != nil || len(stale) == 0 {
			return err
		}
		return errReported
	})
}

func reportRelated(c *cli.Context, memo *client.Client, stale []workspace.Reading, showStale func([]workspace.Reading)) error {
	show, err := chooseFormat(c, showRelated, showRelatedMarkdown, showRelatedNotice)
	if err != nil {
		return err
	}
	related, err := memo.Related(c.Context, c.String("base"))
	if err != nil {
		return err
	}
	return report(c, staleThenRelated(stale, related), func() {
		showStale(stale)
		show(related)
	})
}

func showStale(stale []workspace.Reading) {
	if len(stale) == 0 {
		tell("No note has gone stale.")
		return
	}
	showItems(stale)
	tell("%s stale. Still true: `memo check --repin ID`. No longer: `memo update ID --text …`, or `memo review`.", textfmt.Count(len(stale), "note"))
}
