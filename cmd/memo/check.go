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
		if err == nil {
			err = reportFileProblems(c, memo)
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

// reportFileProblems tells a reviewer, who does not see the warnings of a job's log.
func reportFileProblems(c *cli.Context, memo *client.Client) error {
	show, err := chooseFormat(c, nil, showFileProblemsMarkdown, showFileProblemAnnotations)
	if err != nil || show == nil || c.Bool("json") {
		return err
	}
	problems, err := memo.CheckFiles(c.Context, c.String("base"))
	show(problems)
	return err
}

func showFileProblemsMarkdown(problems []client.FileProblem) {
	const most = 4 // the other parts leave a comment little room
	var entries []commentEntry
	for _, p := range problems {
		entries = append(entries, commentEntry{text: codeSpan(textfmt.Clip(p.Error(), longestInComment))})
	}
	showComment(textfmt.Count(len(problems), "note file")+" to mend", entries, most, "A note that is broken or rejected is served to no one.")
}

func showFileProblemAnnotations(problems []client.FileProblem) {
	var all []annotation
	for _, p := range problems {
		message := p.Cause + "; " + p.Fix
		all = append(all, annotation{file: p.File, line: p.Line, title: "this note's file is faulty", message: message, id: p.File, summary: message})
	}
	showAnnotations(all, "note files", "faulty")
}

func showStale(stale []workspace.Reading) {
	if len(stale) == 0 {
		tell("No note has gone stale.")
		return
	}
	showItems(stale)
	tell("%s stale. Still true: `memo check --repin ID`. No longer: `memo update ID --text …`, or `memo review`.", textfmt.Count(len(stale), "note"))
}
