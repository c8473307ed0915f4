package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:        "import",
		Usage:       "add the notes that `memo export` wrote, all of them or none",
		ArgsUsage:   "FILE",
		Description: "A FILE of - is stdin. Notes keep their ids, authors and history, and captured ones stay\non this machine. A note that is here already takes the file's later changes, unless it has\nchanged here too.",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      runImport,
	}
}

func runImport(c *cli.Context) error {
	file, err := openInput(c.Args().First())
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return withClient(c, func(memo *client.Client) error {
		imported, err := memo.Import(c.Context, file)
		if err != nil {
			return err
		}
		return report(c, imported, func() { say("Imported %s", describeImported(imported)) })
	})
}

// describeImported ends a sentence, as in "3 notes: 2 verified, 1 pending."
func describeImported(imported *client.Imported) string {
	var states []string
	for _, state := range workspace.States() {
		if n := imported.States[state]; n > 0 {
			states = append(states, textfmt.Number(n)+" "+string(state))
		}
	}
	text := joinSome(": ", textfmt.Count(imported.Items, "note"), strings.Join(states, ", ")) + "."
	if imported.Updated > 0 {
		text += fmt.Sprintf(" Updated %s.", textfmt.Count(imported.Updated, "note"))
	}
	if imported.Skipped > 0 {
		text += fmt.Sprintf(" Skipped %s that this workspace has, or once had.", textfmt.Count(imported.Skipped, "note"))
	}
	for _, kept := range imported.Kept {
		text += fmt.Sprintf("\n%s differs, and was left as it is: %s; `memo update` changes it.", workspace.ShortID(kept.ID), kept.Reason)
	}
	return text
}

// openInput takes "-" for stdin.
func openInput(name string) (*os.File, error) {
	if name == "-" {
		return os.Stdin, nil
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file", name)
	}
	return os.Open(name)
}
