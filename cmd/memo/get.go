package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

func getCommand() *cli.Command {
	return &cli.Command{
		Name:      "get",
		Usage:     "show a note, its state here and its history",
		ArgsUsage: "ID",
		Flags:     []cli.Flag{workspaceFlag(), jsonFlag()},
		Action:    runGet,
	}
}

func runGet(c *cli.Context) error {
	return withClient(c, func(memo *client.Client) error {
		r, err := memo.Get(c.Context, c.Args().First())
		if err != nil {
			return err
		}
		history, err := memo.History(c.Context, r.ID)
		if err != nil {
			return err
		}
		whole := struct {
			*workspace.Reading
			History []api.Event `json:"history"`
		}{r, history}
		return report(c, whole, func() {
			showItem(r)
			for _, event := range history {
				field("history", describeEvent(event))
			}
			showDiff("\n", r.Change)
		})
	})
}

// showItem prints all of an item. The text is indented, so that none of its lines
// can pass for a field.
func showItem(r *workspace.Reading) {
	say("  %s\n", strings.ReplaceAll(r.Text, "\n", "\n  "))
	field("id", r.ID)
	field("type", string(r.Type))
	field("state", fmt.Sprintf("%s: %s", r.State, r.Reason))
	field("warning", likelyFalse(r))
	for _, caveat := range r.Caveats {
		field("caveat", textfmt.OneLine(caveat))
	}
	for _, evidence := range r.Located() {
		field("evidence", textfmt.OneLine(evidence))
	}
	field("tags", strings.Join(r.Tags, ", "))
	for _, edge := range r.Edges {
		field(string(edge.Kind), workspace.ShortID(edge.To))
	}
	field("visibility", string(r.Visibility))
	field("written", fmt.Sprintf("%s by %s", r.Time.Local().Format(time.DateOnly), joinSome(", ", r.Author, r.Agent, r.Model)))
	field("repo", joinSome(" ", r.Repo, r.Environment, textfmt.Commit(r.Commit)))
	field("branch", r.Branch)
	field("file", textfmt.OneLine(r.File))
	if r.Source != nil {
		field("source", textfmt.OneLine(r.Source.String()))
	}
	if from := r.Lineage; from != nil {
		field("lineage", fmt.Sprintf("by %s in %s, through bundle %s", from.Author, from.Repo, from.Bundle))
		field("held there", textfmt.OneLine(strings.Join(from.Evidence, ", ")))
	}
}

func describeEvent(event api.Event) string {
	text := fmt.Sprintf("%s  %s by %s", event.Time.Local().Format(minuteLayout), event.Action, joinSome(", ", event.Member, event.Agent))
	return joinSome(": ", text, textfmt.OneLine(event.Detail))
}
