package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

func outboxCommand() *cli.Command {
	return &cli.Command{
		Name:        "outbox",
		Usage:       "show the changes that have not reached their gateway",
		UsageText:   "memo outbox [flags]\nmemo outbox COMMAND",
		Description: "A change waits here while its gateway is away, and any later command delivers it.\nOne that the gateway refuses stays until you retry or drop it.",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      withOutbox(listOutbox),
		Subcommands: []*cli.Command{
			{
				Name: "send", Usage: "deliver what is waiting, to every gateway; exit 1 if anything is left",
				Flags: []cli.Flag{jsonFlag()}, Action: withOutbox(sendOutbox),
			},
			{
				Name: "retry", Usage: "send a refused change again", ArgsUsage: "ID",
				Flags: []cli.Flag{jsonFlag()}, Action: withOutbox(retryChange),
			},
			{
				Name: "drop", Usage: "give up a change, and print it a last time", ArgsUsage: "ID",
				Flags: []cli.Flag{jsonFlag()}, Action: withOutbox(dropChange),
			},
		},
	}
}

func withOutbox(do func(*cli.Context, *client.Outbox) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if len(c.Command.Subcommands) > 0 && c.Args().Present() {
			return chooseCommand(c)
		}
		box, err := client.OpenOutbox(clientOptions(c))
		if err != nil {
			return err
		}
		return do(c, box)
	}
}

func listOutbox(c *cli.Context, box *client.Outbox) error {
	all, err := box.List()
	if err != nil {
		return err
	}
	return report(c, all, func() {
		for _, q := range all {
			showQueued(q)
		}
		if len(all) == 0 {
			tell("The outbox is empty.")
		} else if countRefused(all) > 0 {
			tell("To settle a refused change: `memo outbox retry ID`, or `memo outbox drop ID`.")
		}
	})
}

func showQueued(q client.Queued) {
	state := "waiting"
	if q.Refused {
		state = "refused"
	}
	what := "unreadable"
	if q.Action != "" {
		what = fmt.Sprintf("%s %s by %s, for %s on %s", q.Action, workspace.ShortID(q.Items[0]), q.Member, q.Repo, q.Gateway)
	}
	say("%s  %s  %s", workspace.ShortID(q.ID), state, what)
	for _, text := range q.Texts {
		say("%19s%q", "", text)
	}
	if q.Reason != "" {
		say("%19s%s", "", q.Reason)
	}
}

func sendOutbox(c *cli.Context, box *client.Outbox) error {
	failure := box.Send(c.Context)
	if err := listOutbox(c, box); err != nil || failure != nil {
		return errors.Join(err, failure)
	}
	left, err := box.List()
	if id := strings.ToLower(c.Args().First()); slices.ContainsFunc(left, func(q client.Queued) bool { return strings.HasPrefix(q.ID, id) }) {
		return errReported
	}
	return err
}

func retryChange(c *cli.Context, box *client.Outbox) error {
	if err := box.Retry(c.Context, c.Args().First()); err != nil {
		return err
	}
	return sendOutbox(c, box)
}

func dropChange(c *cli.Context, box *client.Outbox) error {
	q, err := box.Drop(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	return report(c, q, func() {
		showQueued(q)
		tell("Dropped.")
	})
}

func countRefused(all []client.Queued) (n int) {
	for _, q := range all {
		if q.Refused {
			n++
		}
	}
	return n
}

func describeOutbox(all []client.Queued) string {
	var parts []string
	refused := countRefused(all)
	if waiting := len(all) - refused; waiting > 0 {
		parts = append(parts, textfmt.Count(waiting, "change")+" waiting")
	}
	if refused > 0 {
		first := all[slices.IndexFunc(all, func(q client.Queued) bool { return q.Refused })]
		cause, _, _ := strings.Cut(first.Reason, "; ")
		parts = append(parts, fmt.Sprintf("%s refused (%s)", textfmt.Count(refused, "change"), cause))
	}
	return strings.Join(parts, ", ")
}
