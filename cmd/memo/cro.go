package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

func croCommand() *cli.Command {
	list := listing[api.BundleInfo]{
		usage:   "list your bundles, and those of your account's workspaces",
		fetch:   (*client.Client).Bundles,
		columns: []string{"ID", "FROM", "NOTES", "AUTHOR", "CREATED", "OPEN TO"},
		rows: func(b api.BundleInfo) [][]string {
			return [][]string{{b.ID, b.Repo, textfmt.Number(b.Count), b.Author, localMinute(b.Created), describeAudience(b)}}
		},
		none: "No bundles. `memo cro export` makes one.",
	}
	return &cli.Command{
		Name:        "cro",
		Usage:       "carry notes to another workspace once, in a frozen bundle",
		Description: "For repos that should go on sharing their notes, see `memo pipeline`.",
		Subcommands: []*cli.Command{
			croExportCommand(),
			croImportCommand(),
			list.command(),
			{
				Name:      "show",
				Usage:     "show what a bundle holds",
				ArgsUsage: "ID_OR_FILE",
				Flags:     []cli.Flag{bundleFileFlag(), jsonFlag()},
				Action:    inAccount(runCROShow),
			},
			{
				Name:        "withdraw",
				Usage:       "delete a bundle from the gateway",
				ArgsUsage:   "ID",
				Description: "What was imported from it stays, and so do its files.",
				Flags:       []cli.Flag{jsonFlag()},
				Action:      inAccount(runCROWithdraw),
			},
		},
	}
}

func describeAudience(b api.BundleInfo) string {
	if b.Published {
		return "anyone with its id"
	}
	return "members"
}

func runCROShow(c *cli.Context, memo *client.Client) error {
	b, err := findBundle(c, memo)
	if err != nil {
		return err
	}
	if err := saveBundle(c, b); err != nil {
		return err
	}
	return report(c, b, func() {
		field("bundle", b.ID)
		field("from", textfmt.OneLine(b.Repo))
		field("made", fmt.Sprintf("%s by %s", localMinute(b.Created), textfmt.OneLine(b.Author)))
		field("open to", describeAudience(b.BundleInfo))
		field("notes", textfmt.Number(len(b.Contents)))
		showContents(say, b)
	})
}

func runCROWithdraw(c *cli.Context, memo *client.Client) error {
	b, err := memo.WithdrawBundle(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	return report(c, b, func() { say("Withdrew %s. What was imported from it stays.", b.ID) })
}

// showContents gives no states: those depend on where the notes land.
func showContents(show printer, b *api.Bundle) {
	for i := range b.Contents {
		it := &b.Contents[i]
		show("%s  %-10s  %s", workspace.ShortID(it.ID), it.Type, textfmt.OneLine(it.Text))
		details := []string{"by " + it.Author, strings.Join(it.Evidence, ", ")}
		if len(it.Tags) > 0 {
			details = append(details, "tagged "+strings.Join(it.Tags, ", "))
		}
		if it.Dispute != nil {
			details = append(details, it.Dispute.By+" objects: "+it.Dispute.Reason)
		}
		if it.Done {
			details = append(details, "done")
		}
		show("%22s%s", "", textfmt.OneLine(joinSome("; ", details...)))
	}
}
