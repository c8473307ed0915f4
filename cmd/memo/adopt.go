package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

func adoptCommand() *cli.Command {
	return &cli.Command{
		Name:      "adopt",
		Usage:     "turn your harnesses' memories, or any Markdown, into notes",
		ArgsUsage: "[PATH]...",
		Description: "Without a PATH it finds what Claude Code, Codex, Gemini, Serena and Cline remember of this\n" +
			"repo. Words that are not committed stay on this machine until you commit or share them.\n" +
			"No file is changed. Running it again adds the new points and updates the edited ones.",
		Flags:  []cli.Flag{boolFlag("dry-run", "show the notes, and write none"), jsonFlag()},
		Action: runAdopt,
	}
}

func runAdopt(c *cli.Context) error {
	if slices.Contains(c.Args().Slice(), "") {
		return usagef(c, "a PATH is empty")
	}
	return withClient(c, func(memo *client.Client) error {
		adopted, err := memo.Adopt(c.Context, client.AdoptRequest{Paths: c.Args().Slice(), DryRun: c.Bool("dry-run")})
		if err != nil {
			return err
		}
		all := append(append([]workspace.Reading{}, adopted.Added...), adopted.Updated...)
		if err := report(c, all, func() { showAdopted(all) }); err != nil {
			return err
		}
		summarizeAdopted(c, adopted, all)
		return nil
	})
}

// showAdopted leaves the diffs to `memo review`, since there may be hundreds.
func showAdopted(all []workspace.Reading) {
	file := ""
	for _, r := range all {
		if r.Source != nil && r.Source.File != file {
			file = r.Source.File
			say("%s", textfmt.OneLine(file))
		}
		r.Change = ""
		showItems([]workspace.Reading{r})
	}
}

func summarizeAdopted(c *cli.Context, adopted *client.Adopted, all []workspace.Reading) {
	switch {
	case adopted.Files == 0 && c.NArg() == 0:
		tell("No harness has memories of this repo. To adopt any Markdown, name it, as in `memo adopt docs/adr`.")
		return
	case len(all) == 0:
		tell("There is nothing new in %s.", textfmt.Count(adopted.Files, "Markdown file"))
		return
	}
	counts, private := map[workspace.State]int{}, 0
	for i := range all {
		counts[all[i].State]++
		if all[i].IsCapture() {
			private++
		}
	}
	var states []string
	for _, state := range workspace.States() {
		if counts[state] > 0 {
			states = append(states, textfmt.Number(counts[state])+" "+string(state))
		}
	}
	format := "Added %s and updated %s, from %s: %s."
	if c.Bool("dry-run") {
		format = "This would add %s and update %s, from %s: %s."
	}
	tell(format, textfmt.Count(len(adopted.Added), "note"), textfmt.Number(len(adopted.Updated)), textfmt.Count(adopted.Files, "file"), strings.Join(states, ", "))
	if private > 0 {
		tell("Kept on this machine, since no commit has the words: %s. Commit them and adopt again, or share one with `memo update ID --share`.", textfmt.Count(private, "note"))
	}
	if counts[workspace.Stale]+counts[workspace.Pending] > 0 && !c.Bool("dry-run") {
		tell("`memo review` goes through the stale and pending ones.")
	}
}

// offerAdoption is advice, so it is no reason for `memo init` to fail.
func offerAdoption(c *cli.Context, show printer, memo *client.Client) {
	if points, err := memo.Adoptable(c.Context); err != nil {
		warn("%v", err)
	} else if points > 0 {
		show("\nYour harnesses' memories of this repo have %s that memo lacks. To make notes of them:\n\n  memo adopt", textfmt.Count(points, "point"))
	}
}
