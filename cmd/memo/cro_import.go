package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func croImportCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "land a bundle's notes here, checked against this clone's code",
		ArgsUsage: "ID_OR_FILE",
		Description: "A note whose evidence holds here lands verified. One whose evidence does not, or that has\n" +
			"none, lands pending. A second import adds nothing.",
		Flags:  []cli.Flag{boolFlag("confirm", "vouch for those instead, and move their failing evidence to their lineage"), jsonFlag()},
		Action: inWorkspace(runCROImport),
	}
}

func runCROImport(c *cli.Context, memo *client.Client) error {
	b, err := findBundle(c, memo)
	if err != nil {
		return err
	}
	imported, err := memo.ImportBundle(c.Context, b, c.Bool("confirm"))
	if err != nil {
		return err
	}
	result := struct {
		ID string `json:"id"`
		*client.Imported
	}{b.ID, imported}
	return report(c, result, func() {
		say("Imported %s", describeImported(imported))
		if imported.States[workspace.Pending] > 0 || imported.Skipped > 0 && c.Bool("confirm") {
			tell("`memo list --state pending` shows the notes that nothing here bears out, and a person can vouch for one with `memo confirm ID`.")
		}
	})
}
