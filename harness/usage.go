package harness

import (
	"context"
	"fmt"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/usage"
)

// Stats counts a workspace's items, and what memo has spent and saved in this clone.
// The result encodes as the JSON of `memo stats`.
func Stats(ctx context.Context, memo *client.Client) (*meter.Stats, error) {
	return meter.StatsOf(ctx, memo)
}

// UsageOptions say how [Usage] reports.
type UsageOptions struct {
	Client  client.Options
	Offline bool           // do not ask the gateway for savings
	Prune   *time.Duration // first delete the ledgers that have been idle for longer
}

// UsageReport is this machine's ledgers, joined to the gateway's savings.
type UsageReport struct {
	usage.Report
	Models  []ModelUsage `json:"models"`
	Offline bool         `json:"offline"` // so the savings are nil
	Pruned  int          `json:"pruned"`
}

// ModelUsage is one model's row.
type ModelUsage struct {
	usage.Model
	Saved        *int64   `json:"saved"`
	SavedPercent *float64 `json:"saved_percent"`
	CostUSD      *float64 `json:"cost_usd"` // of all its tokens; nil if any of them has no price
}

// Usage brings the ledgers up to date and adds them up. What it has to leave out
// is named in a notice.
func Usage(ctx context.Context, options UsageOptions) (*UsageReport, error) {
	dir, err := withDefaults(&options.Client)
	if err != nil {
		return nil, err
	}
	notice := options.Client.Notice
	ledgers, r := meter.Ledgers(dir), &UsageReport{Models: []ModelUsage{}, Offline: options.Offline}
	for _, err := range []error{ledgers.CatchUp(dialect.FindSessions(options.Client.Getenv)...), meter.PruneIfDue(dir)} {
		if err != nil {
			notice(err.Error())
		}
	}
	if options.Prune != nil {
		if r.Pruned, err = ledgers.Prune(time.Now(), *options.Prune); err != nil {
			return nil, err
		}
	}
	var savings []usage.Saving
	if !r.Offline {
		if savings, err = meter.Savings(ctx, options.Client); err != nil {
			notice("savings are left out: " + err.Error())
			r.Offline = true
		}
	}
	if r.Report, err = ledgers.Report(time.Now(), savings); err != nil {
		return nil, err
	}
	for _, damage := range r.Damaged {
		notice(fmt.Sprintf("skipped %s: %s; it is safe to delete", damage.Path, damage.Reason))
	}
	prices, err := meter.Prices(dir)
	if err != nil {
		notice("costs are left out: " + err.Error())
	}
	r.fillRows(prices)
	return r, nil
}

func (r *UsageReport) fillRows(prices usage.Prices) {
	for _, model := range r.Report.Models {
		row := ModelUsage{Model: model}
		if !r.Offline {
			row.Saved, row.SavedPercent = &model.Saved, &model.SavedPercent
		}
		if usd, known := r.Spending[model.Model].Cost(prices, model.Model); known && prices != nil {
			row.CostUSD = &usd
		}
		r.Models = append(r.Models, row)
	}
}
