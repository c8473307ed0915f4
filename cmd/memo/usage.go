package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness/meter"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/usage"
)

const usageCaveats = `Counts come from the harnesses' own transcripts, and never leave this machine.

Seen: Claude Code sessions in repos where memo is wired, headless ones too, and every
Codex session. Other harnesses, and other machines, are not.

A session falls whole into the day and week of its last activity; a week starts on Monday.

~ marks an estimate: the output that an agent was spared by reusing another session's
verified note on its task. % is that saving as a share of the same model's output plus
the saving, so it compares a model with itself. It is not net of the input that memo
adds; ` + "`memo stats`" + ` is.

Ledgers are JSON files in harness-usage/ of memo's folder, safe to rm. They are kept
forever, unless config.json has {"usage": {"retainDays": 30}}.`

func usageCommand() *cli.Command {
	return &cli.Command{
		Name:        "usage",
		Category:    readCategory,
		Usage:       "show each model's output tokens, and what memo saved",
		Description: usageCaveats,
		Flags: []cli.Flag{
			boolFlag("offline", "do not ask the gateway, and leave out the savings"),
			stringFlag("prune", "first delete the ledgers idle for longer than `AGE`, such as 30d"),
			jsonFlag(),
		},
		Action: runUsage,
	}
}

// usageReport has null savings where the gateway was not heard.
type usageReport struct {
	usage.Report
	Models  []usageRow `json:"models"`
	Offline bool       `json:"offline"`
	Pruned  int        `json:"pruned"`
}

type usageRow struct {
	usage.Model
	Saved        *int64   `json:"saved"`
	SavedPercent *float64 `json:"saved_percent"`
	CostUSD      *float64 `json:"cost_usd"` // of all its tokens; null for a model without a price
}

func runUsage(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	idle, err := parseDuration(c.String("prune"))
	if err != nil && c.IsSet("prune") {
		return usagef(c, "--prune: %v", err)
	}
	dir, err := home.Dir(os.Getenv)
	if err != nil {
		return err
	}
	ledgers, r := meter.Ledgers(dir), usageReport{Models: []usageRow{}, Offline: c.Bool("offline")}
	for _, err := range []error{ledgers.CatchUp(codexHome()), meter.PruneIfDue(dir)} {
		if err != nil {
			warn("%v", err)
		}
	}
	if c.IsSet("prune") {
		if r.Pruned, err = ledgers.Prune(time.Now(), idle); err != nil {
			return err
		}
		tell("Deleted %s.", count(r.Pruned, "ledger"))
	}
	var savings []usage.Saving
	if !r.Offline {
		if savings, err = meter.Savings(c.Context, clientOptions(c)); err != nil {
			warn("savings are left out: %v", err)
			r.Offline = true
		}
	}
	if r.Report, err = ledgers.Report(time.Now(), savings); err != nil {
		return err
	}
	for _, damage := range r.Damaged {
		warn("skipped %s: %s; it is safe to delete", damage.Path, damage.Reason)
	}
	r.fillRows(dir)
	return report(c, r, r.print)
}

func (r *usageReport) fillRows(dir string) {
	var prices usage.Prices
	config, err := home.Load(dir)
	if err == nil {
		prices, err = meter.Prices(config)
	}
	if err != nil {
		warn("costs are left out: %v", err)
	}
	for _, model := range r.Report.Models {
		row := usageRow{Model: model}
		if !r.Offline {
			row.Saved, row.SavedPercent = &model.Saved, &model.SavedPercent
		}
		if price, ok := prices.Of(model.Model); ok {
			row.CostUSD = new(price.Cost(model))
		}
		r.Models = append(r.Models, row)
	}
}

func codexHome() string {
	if dir, user := os.Getenv("CODEX_HOME"), home.User(os.Getenv); dir != "" || user == "" {
		return dir
	}
	return filepath.Join(home.User(os.Getenv), ".codex")
}

func (r *usageReport) print() {
	if r.Ledgers == 0 {
		say("No sessions yet. They appear once Claude Code has run in a repo after `memo init`, or Codex anywhere.")
		return
	}
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 3, ' ', 0)
	row := func(saved string, cells ...string) {
		if !r.Offline {
			cells = append(cells, saved)
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	row("saved by memo", "output tokens", "today", "this week", "all time")
	for _, m := range r.Report.Models {
		row(describeSaving(m), oneLine(m.Model), meter.Tokens(m.Today), meter.Tokens(m.Week), meter.Tokens(m.AllTime))
	}
	_ = columns.Flush()
	say("%s", table.String())
	if r.SavedElsewhere > 0 {
		say("~%s more saved in sessions that have no ledger here.", meter.Tokens(r.SavedElsewhere))
	}
	say("%s today, %d this week.", count(r.SessionsToday, "session"), r.SessionsWeek)
	say("%s, %.1f KB, the oldest from %s.", count(r.Ledgers, "ledger"), float64(r.Bytes)/1000, r.Oldest.Format(time.DateOnly))
}

func describeSaving(m usage.Model) string {
	saved := "~" + meter.Tokens(m.Saved) + " all-time"
	switch {
	case m.Saved == 0:
		return "0"
	case m.AllTime == 0:
		return saved
	case m.SavedPercent < 1:
		return saved + " (<1%)"
	}
	return fmt.Sprintf("%s (~%.0f%%)", saved, m.SavedPercent)
}
