package main

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

const evidenceHelp = `Evidence ties a note to the code. The note is verified while all of it holds:

  src/cart.ts#Cart.total        the symbol is unchanged, though renamed, moved or reformatted
  package.json#scripts.test     that key of a JSON, TOML or YAML file has the same value
  package.json                  the file is unchanged
  src/cart.ts:40-52             those lines are still in the file
  deploy.yml:"replicas: 3"      the file has that text, as whole words
  calls:A->B, imports:A->B      the code graph has that edge; with ! in front, it has not
  item:ID                       that note is verified
  ran:npm test                  an agent ran it here, and it passed
  said:"we only use pnpm"       the user typed that to an agent here
  commit:ee5332d, https://...   always; a reference is shown with the note, and verifies nothing

False evidence is rejected, with near matches and exit status 1.`

func noteCommand() *cli.Command {
	return &cli.Command{
		Name:        "note",
		Usage:       "write a note",
		ArgsUsage:   "TEXT",
		UsageText:   "memo note TEXT [flags]\nmemo note --jsonl [flags] < FILE",
		Description: evidenceHelp,
		Flags: []cli.Flag{
			stringFlag("type", "its `TYPE`: fact (the default), decision, convention, gotcha, fix, dead_end, task or preference"),
			listFlag("evidence", "tie it to `EVIDENCE`"),
			listFlag("tag", "add the `TAG`"),
			boolFlag("private", "keep it from your teammates"),
			boolFlag("share", "share a type that starts private, such as a preference"),
			boolFlag("confirm", "vouch for it yourself, which verifies a note without evidence"),
			listFlag("supersedes", "it replaces the note `ID`"),
			edgeFlag(),
			boolFlag("jsonl", "read {text, type, evidence, tags, session, time, confirm} lines from stdin, and print one note a line"),
			jsonFlag(),
		},
		Action: runNote,
	}
}

func runNote(c *cli.Context) error {
	note, err := noteFrom(c)
	if err != nil {
		return err
	}
	if c.Bool("jsonl") {
		return runNoteLines(c, note)
	}
	if err := checkArguments(c, "TEXT"); err != nil {
		return err
	}
	note.Text = c.Args().First()
	return withClient(c, func(memo *client.Client) error {
		written, err := memo.Note(c.Context, note)
		if err != nil {
			return err
		}
		if err := report(c, written, func() { showWritten(written) }); err != nil {
			return err
		}
		if written.State == workspace.Rejected {
			warn("rejected: %s", strings.Join(append([]string{written.Reason}, written.Warnings...), "\n"))
			return errReported
		}
		return nil
	})
}

func noteFrom(c *cli.Context) (note client.Note, err error) {
	note = client.Note{Evidence: c.StringSlice("evidence"), Tags: c.StringSlice("tag"), Confirm: c.Bool("confirm")}
	if c.IsSet("type") {
		if note.Type, err = workspace.ParseType(c.String("type")); err != nil {
			return note, usagef(c, "%v", err)
		}
	}
	if note.Visibility, err = visibilityFrom(c); err != nil {
		return note, err
	}
	note.Edges, err = edgesFrom(c)
	return note, err
}

func showWritten(w *client.Written) {
	id := workspace.ShortID(w.ID)
	if w.State == workspace.Rejected {
		say("%s rejected", id)
		return
	}
	if showState(&w.Reading); w.Duplicate {
		tell("This text was already that note; no second one was made.")
	}
	for _, warning := range w.Warnings {
		warn("%s", warning)
	}
	if w.State == workspace.Pending {
		tell("To verify it: `memo update %s %s`, or the user can run `memo confirm %[1]s` in their own terminal.", id, evidenceFlags(w.Suggested))
	} else if len(w.Suggested) > 0 {
		tell("Narrower evidence would outlast unrelated edits: `memo update %s %s`.", id, evidenceFlags(w.Suggested))
	}
	for _, similar := range w.Similar {
		how := "is nearly the same as"
		if similar.Likeness == workspace.Contradiction {
			how = "may contradict"
		}
		other := workspace.ShortID(similar.ID)
		tell("It %s %s: %s\n  Both stay. To replace that one: `memo update %s --supersedes %[2]s`", how, other, textfmt.OneLine(similar.Text), id)
	}
}

// evidenceFlags quotes for a shell, since routes have paths such as app/(shop)/$id.tsx.
func evidenceFlags(evidence []string) string {
	var flags []string
	for _, one := range evidence {
		flags = append(flags, "--evidence '"+strings.ReplaceAll(one, "'", `'\''`)+"'")
	}
	return cmp.Or(strings.Join(flags, " "), "--evidence EVIDENCE")
}
