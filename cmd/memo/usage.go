package main

import (
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness"
	"github.com/memo/memo/internal/textfmt"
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

func runUsage(c *cli.Context) error {
	options := harness.UsageOptions{Client: clientOptions(c), Offline: c.Bool("offline")}
	if c.IsSet("prune") {
		idle, err := parseDuration(c.String("prune"))
		if err != nil {
			return usagef(c, "--prune: %v", err)
		}
		options.Prune = &idle
	}
	r, err := harness.Usage(c.Context, options)
	if err != nil {
		return err
	}
	if options.Prune != nil {
		tell("Deleted %s.", textfmt.Count(r.Pruned, "ledger"))
	}
	return report(c, r, func() { showUsage(r) })
}

func showUsage(r *harness.UsageReport) {
	if r.Ledgers == 0 {
		say("No sessions yet. They appear once Claude Code has run in a repo after `memo init`, or Codex anywhere.")
		return
	}
	showModels(r)
	if r.SavedElsewhere > 0 {
		say("~%s more saved in sessions that have no ledger here.", textfmt.Compact(r.SavedElsewhere))
	}
	say("%s today, %d this week.", textfmt.Count(r.SessionsToday, "session"), r.SessionsWeek)
	say("%s, %.1f KB, the oldest from %s.", textfmt.Count(r.Ledgers, "ledger"), float64(r.Bytes)/1000, r.Oldest.Format(time.DateOnly))
}

func showModels(r *harness.UsageReport) {
	if len(r.Report.Models) == 0 {
		say("No session has output tokens yet.")
		return
	}
	rows := [][]string{{"output tokens", "today", "this week", "all time", "saved by memo"}}
	for _, m := range r.Report.Models {
		rows = append(rows, []string{m.Model, textfmt.Compact(m.Today), textfmt.Compact(m.Week), textfmt.Compact(m.AllTime), describeSaving(m)})
	}
	if r.Offline {
		for i, row := range rows {
			rows[i] = row[:len(row)-1]
		}
	}
	showTable(say, rows)
	say("")
}

func describeSaving(m usage.Model) string {
	saved := "~" + textfmt.Compact(m.Saved) + " all-time"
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
