package main

import (
	"reflect"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func updateCommand() *cli.Command {
	return &cli.Command{
		Name:      "update",
		Usage:     "change a note",
		ArgsUsage: "ID",
		Description: "New text or evidence is checked again; if the evidence is false, the note stays as it was.\n" +
			"--evidence and --tag replace what the note has, and an empty value clears it.\n" +
			"In an agent's shell, --text on a teammate's note writes a new note that supersedes it.",
		Flags: []cli.Flag{
			stringFlag("text", "the new `TEXT`"),
			stringFlag("type", "the new `TYPE`"),
			listFlag("evidence", "the new `EVIDENCE`"),
			listFlag("tag", "the new `TAG`"),
			boolFlag("private", "keep it from your teammates"),
			boolFlag("share", "let your teammates read it"),
			listFlag("supersedes", "it replaces the note `ID`"),
			edgeFlag(),
			listFlag("remove-edge", "undo the edge `KIND:ID`, as in supersedes:3f9a1c2b"),
			boolFlag("repin", "the text is still true of the code as it is now"),
			boolFlag("undo-repin", "go back to the pins from before the latest repin"),
			jsonFlag(),
		},
		Action: runUpdate,
	}
}

func runUpdate(c *cli.Context) error {
	change, err := changeFrom(c)
	if err != nil {
		return err
	}
	if reflect.ValueOf(change).IsZero() {
		return usagef(c, "say what to change, as with --text, --evidence or --repin")
	}
	return changeItem(c, c.Args().First(), change)
}

func changeFrom(c *cli.Context) (change client.Change, err error) {
	change = client.Change{Evidence: replacement(c, "evidence"), Tags: replacement(c, "tag"), Repin: c.Bool("repin"), UndoRepin: c.Bool("undo-repin")}
	if c.IsSet("text") {
		change.Text = new(c.String("text"))
	}
	if c.IsSet("type") {
		kind, err := workspace.ParseType(c.String("type"))
		if err != nil {
			return change, usagef(c, "%v", err)
		}
		change.Type = &kind
	}
	visibility, err := visibilityFrom(c)
	if err != nil {
		return change, err
	} else if visibility != "" {
		change.Visibility = &visibility
	}
	if change.AddEdges, err = edgesFrom(c); err != nil {
		return change, err
	}
	change.RemoveEdges, err = parseEach(c, "remove-edge", workspace.ParseEdge)
	return change, err
}

// replacement returns a list flag's values, or nil if it was not given.
func replacement(c *cli.Context, flag string) *[]string {
	if !c.IsSet(flag) {
		return nil
	}
	return new(slices.DeleteFunc(c.StringSlice(flag), func(value string) bool { return value == "" }))
}
