package meter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/usage"
)

const (
	figuresVersion = 1
	figuresLife    = time.Minute
)

// figures cache what the gateway last said of savings and credit.
type figures struct {
	Version int       `json:"version"`
	Asked   time.Time `json:"asked"` // when a refresh was last queued
	Known   bool      `json:"known"`
	Saved   int64     `json:"saved"`
	Balance *float64  `json:"balance_usd"`
	Low     bool      `json:"balance_low,omitempty"`
	Trouble string    `json:"trouble,omitempty"` // of the last refresh
}

func figuresPath(clone *client.Clone) string { return home.StateDir(clone.StateDir).Figures() }

func loadFigures(clone *client.Clone) figures {
	var f figures
	if data, err := os.ReadFile(figuresPath(clone)); err != nil || json.Unmarshal(data, &f) != nil || f.Version != figuresVersion {
		return figures{Version: figuresVersion}
	}
	return f
}

// RefreshIfDue queues a refresh if the last was over a minute ago.
func RefreshIfDue(clone *client.Clone, getenv func(string) string) error {
	f := loadFigures(clone)
	if time.Since(f.Asked).Abs() <= figuresLife {
		return nil
	}
	f.Asked = time.Now()
	if err := home.CacheJSON(figuresPath(clone), f); err != nil {
		return err
	}
	return background.In(clone.Home(), getenv).Enqueue(background.Job{Kind: background.Refresh, Root: clone.Root})
}

// Refresh fetches what the status line and hooks read without the network: a
// clone's figures, and its copy of the items. After a failure the old figures stay,
// with a word on the trouble.
func Refresh(ctx context.Context, clone *client.Clone, getenv func(string) string) error {
	memo, err := client.Open(ctx, client.Options{Dir: clone.Root, Getenv: getenv})
	var summary *client.Savings
	if err == nil {
		defer func() { _ = memo.Close() }()
		memo = memo.As(client.Agent{Unattended: true})
		summary, err = savings(ctx, memo, 1)
		// Any read brings the copy up to date, and its index even while offline.
		if _, readErr := memo.List(ctx, client.Selection{Limit: 1, Brief: true}); err == nil {
			err = readErr
		}
	}
	f := loadFigures(clone)
	switch {
	case err == nil:
		f.Known, f.Saved, f.Balance, f.Trouble = true, summary.SavedTokens, summary.BalanceUSD, ""
		f.Low = summary.BalanceLow
	case errors.Is(err, client.ErrUnreachable):
		f.Trouble = "offline"
	default:
		f.Trouble = "run `memo doctor`"
	}
	return errors.Join(err, home.CacheJSON(figuresPath(clone), f))
}

// Figures is memo's part of the status line, as of the last refresh.
func Figures(clone *client.Clone) string {
	f := loadFigures(clone)
	var parts []string
	if f.Known && f.Saved > 0 {
		parts = append(parts, "~"+textfmt.Compact(f.Saved)+" tokens saved")
	} else if f.Known {
		parts = append(parts, "0 tokens saved")
	}
	if f.Balance != nil {
		parts = append(parts, fmt.Sprintf("$%.2f left", *f.Balance))
	}
	if f.Low {
		parts = append(parts, "low: see `memo billing`")
	}
	if f.Trouble != "" {
		parts = append(parts, f.Trouble)
	}
	if parts == nil {
		return "memo"
	}
	return "memo: " + strings.Join(parts, " · ")
}

const gatewayLimit = 5 * time.Second

// Savings asks the clone's gateway, or else the one last joined, what each of the
// member's sessions was spared.
func Savings(ctx context.Context, options client.Options) ([]usage.Saving, error) {
	memo, err := client.Connect(ctx, options)
	if err != nil {
		return nil, err
	}
	defer func() { _ = memo.Close() }()
	summary, err := savings(ctx, memo, 0)
	if err != nil {
		return nil, err
	}
	var all []usage.Saving
	for _, s := range summary.Sessions {
		parent, _, _ := strings.Cut(s.Session, "/") // a subagent is in its parent's ledger
		all = append(all, usage.Saving{Session: parent, Tokens: s.SavedTokens, Time: s.Last})
	}
	return all, nil
}

func savings(ctx context.Context, memo *client.Client, limit int) (*client.Savings, error) {
	ctx, cancel := context.WithTimeout(ctx, gatewayLimit)
	defer cancel()
	summary, err := memo.Savings(ctx, limit)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%w: no answer in %v", client.ErrUnreachable, gatewayLimit)
	}
	return summary, err
}
