package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/textfmt"
)

func croExportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       "freeze the workspace's shared notes, and print the bundle's id",
		Description: "Private and rejected notes are left out. You and the workspace's members can read the bundle.",
		Flags: append(subjectFlags(),
			boolFlag("publish", "open it to anyone on this gateway who has its id"),
			bundleFileFlag(),
			boolFlag("dry-run", "show what it would hold, and make nothing"),
			workspaceFlag(),
			jsonFlag(),
		),
		Action: runCROExport,
	}
}

func runCROExport(c *cli.Context) error {
	selection, err := selectionFrom(c)
	if err != nil {
		return err
	}
	request := api.NewBundle{Filter: selection.Filter, Publish: c.Bool("publish"), DryRun: c.Bool("dry-run")}
	return withClient(c, func(memo *client.Client) error {
		if request.Publish && !request.DryRun {
			if err := confirmPublishing(c.Context, memo, request); err != nil {
				return err
			}
		}
		b, err := memo.CreateBundle(c.Context, request)
		switch {
		case err != nil:
			return err
		case request.DryRun:
			tell("The bundle would hold %s.", textfmt.Count(b.Count, "note"))
			return report(c, b, func() { showContents(say, b) })
		}
		if err := saveBundle(c, b); err != nil {
			if _, undoErr := memo.WithdrawBundle(context.WithoutCancel(c.Context), b.ID); undoErr != nil {
				return fmt.Errorf("%w; the gateway has it, so try `memo cro show %s --file FILE`", err, b.ID)
			}
			return err
		}
		if b.Count == 0 {
			warn("the bundle is empty; it takes only shared notes that pass the filters")
		}
		return report(c, b.BundleInfo, func() {
			say("%s", b.ID)
			tell("Froze %s. In a clone of another repo:\n  memo cro import %s", textfmt.Count(b.Count, "note"), cmp.Or(c.String("file"), b.ID))
		})
	})
}

func confirmPublishing(ctx context.Context, memo *client.Client, request api.NewBundle) error {
	request.DryRun = true
	b, err := memo.CreateBundle(ctx, request)
	if err != nil {
		return err
	}
	tell("Publishing opens %s from %s to anyone on %s who has the bundle's id,\nwith their authors, times, commits, evidence and the signatures that it pins:",
		textfmt.Count(b.Count, "note"), b.Repo, describeGateway(memo.Gateway()))
	showContents(tell, b)
	if memo.Gateway() == client.LocalGateway {
		warn("no one else can reach the embedded gateway; hand them a --file instead")
	}
	return requireYes(ctx, "Publish them?", errors.New("nothing was published; --type, --tag and --path narrow a bundle"))
}
