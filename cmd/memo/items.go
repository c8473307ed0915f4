package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// showState prints the one line that answers a write.
func showState(r *workspace.Reading) { say("%s %s: %s", workspace.ShortID(r.ID), r.State, r.Reason) }

// listedText is how much of a text a list shows; `get` shows it all.
const listedText = 300

// showItems prints each item on a line, with where it stands below, and its change
// if it has one.
func showItems(readings []workspace.Reading) {
	for i := range readings {
		r := &readings[i]
		say("%s  %-10s  %-11s %s", workspace.ShortID(r.ID), r.State, r.Type, textfmt.Clip(textfmt.OneLine(r.Text), listedText))
		details := []string{textfmt.OneLine(strings.Join(r.Located(), ", "))}
		if r.State != workspace.Verified && r.State != workspace.Pending || r.Remote {
			details = []string{r.Reason}
		}
		if r.Visibility == workspace.Private {
			details = append(details, "(private)")
		}
		if detail := strings.TrimSpace(strings.Join(details, " ")); detail != "" {
			say("%34s%s", "", detail)
		}
		if warning := likelyFalse(r); warning != "" {
			say("%34s%s", "", warning)
		}
		for _, caveat := range r.Caveats {
			say("%34scaveat: %s", "", textfmt.OneLine(caveat))
		}
		showDiff("", r.Change)
	}
}

func likelyFalse(r *workspace.Reading) string {
	if r.IsLikelyFalse() {
		return "most likely false"
	}
	return ""
}

// changeItem applies a change, and reports how the item then stands.
func changeItem(c *cli.Context, id string, change client.Change) error {
	return withClient(c, func(memo *client.Client) error {
		r, err := memo.Update(c.Context, id, change)
		if err != nil {
			return err
		}
		return report(c, r, func() { showState(r) })
	})
}
