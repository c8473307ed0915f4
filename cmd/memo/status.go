package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
)

func statusCommand() *cli.Command {
	return &cli.Command{
		Name:   "status",
		Usage:  "show this clone's gateway, workspace and graph",
		Flags:  []cli.Flag{jsonFlag()},
		Action: inWorkspace(printStatus),
	}
}

func printStatus(c *cli.Context, memo *client.Client) error {
	status, err := memo.Status(c.Context)
	if err != nil {
		return err
	}
	return report(c, status, func() {
		field("gateway", describeGateway(status.Gateway))
		if status.Offline != nil {
			field("offline", status.Offline.String())
		}
		field("outbox", describeOutbox(status.Outbox))
		field("workspace", status.Workspace)
		field("repo", status.Repo)
		field("pipeline", status.Pipeline)
		field("environment", status.Environment)
		field("you", describeMember(status))
		field("balance", describeBalance(status.Balance))
		field("notes", textfmt.Number(status.Items))
		field("in the repo", describeFiles(status))
		for i := range status.Problems {
			field("problem", status.Problems[i].Error())
		}
		if status.Captured > 0 {
			field("captured", textfmt.Count(status.Captured, "note")+", on this machine only")
		}
		field("profile", status.Profile.String())
		field("commit", textfmt.Commit(status.Commit))
		field("graph", describeGraph(status))
		field("include", strings.Join(status.Include, ", "))
	})
}

func describeFiles(status *client.Status) string {
	text := textfmt.Count(status.Files, "note") + " in " + client.NotesFolder
	switch {
	case status.InRepo:
		return text + ", where your shared notes go"
	case status.Files > 0:
		return text + "; yours go there only after `memo init --in-repo`"
	}
	return ""
}

func describeGateway(gateway string) string {
	if gateway == client.LocalGateway {
		return "this machine's embedded gateway"
	}
	return gateway
}

func describeRepo(status *client.Status) string {
	switch {
	case status.Pipeline == "":
		return status.Repo
	case status.Environment == "":
		return fmt.Sprintf("%s (pipeline %s)", status.Repo, status.Pipeline)
	}
	return fmt.Sprintf("%s (%s in pipeline %s)", status.Repo, status.Environment, status.Pipeline)
}

func describeMember(status *client.Status) string {
	text := fmt.Sprintf("%s (%s; account %s)", status.Member, status.Role, status.Account)
	if status.ReadOnly {
		text += ", with a read-only key"
	}
	return text
}

func describeGraph(status *client.Status) string {
	switch {
	case status.Commit == "", status.Offline != nil:
		return ""
	case status.Graph == nil:
		return "this commit is not synced; run `memo sync`"
	}
	return textfmt.Count(status.Graph.Files, "file") + ", " + textfmt.Count(status.Graph.Symbols, "symbol")
}
