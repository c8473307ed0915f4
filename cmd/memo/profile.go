package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

func profileCommand() *cli.Command {
	return &cli.Command{
		Name:   "profile",
		Usage:  "show your token budget, and your preferences with where each came from",
		Flags:  []cli.Flag{jsonFlag()},
		Action: inWorkspace(printProfile),
	}
}

func printProfile(c *cli.Context, memo *client.Client) (err error) {
	var out struct {
		Profile     lens.Profile        `json:"profile"`
		Preferences []workspace.Reading `json:"preferences"`
	}
	if out.Profile, err = memo.Profile(); err != nil {
		return err
	}
	if out.Preferences, err = memo.Preferences(c.Context); err != nil {
		return err
	}
	return report(c, out, func() {
		field("profile", out.Profile.String())
		for i := range out.Preferences {
			r := &out.Preferences[i]
			say("\n%s  %-10s  %s\n%22s%s", workspace.ShortID(r.ID), r.State, textfmt.OneLine(r.Text), "", lens.Origin(r)+lens.Said(r))
		}
		if len(out.Preferences) == 0 {
			tell("You have no preferences yet. Add one with: memo note --type preference --confirm TEXT")
		}
	})
}
