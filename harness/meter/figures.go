package meter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/atomicfile"
)

const (
	figuresVersion = 1
	figuresLife    = time.Minute
)

// FiguresJob is the kind of background job that calls [RefreshFigures].
const FiguresJob = "figures"

// figures are the gateway's, as last heard.
type figures struct {
	Version int       `json:"version"`
	Asked   time.Time `json:"asked"` // when a refresh was last queued
	Known   bool      `json:"known"`
	Saved   int64     `json:"saved"`
	Balance *float64  `json:"balance_usd"`
	Trouble string    `json:"trouble,omitempty"` // of the last refresh
}

func figuresPath(clone *client.Clone) string { return filepath.Join(clone.StateDir, "figures.json") }

func loadFigures(clone *client.Clone) figures {
	var f figures
	if data, err := os.ReadFile(figuresPath(clone)); err != nil || json.Unmarshal(data, &f) != nil || f.Version != figuresVersion {
		return figures{Version: figuresVersion}
	}
	return f
}

func (f figures) save(clone *client.Clone) error {
	data, err := json.Marshal(f)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(clone.StateDir, 0o700); err != nil {
		return err
	}
	return atomicfile.WriteCache(figuresPath(clone), data, 0o600)
}

// RefreshFigures asks the gateway for what a clone's status line shows. A failure
// keeps the old figures, and marks them.
func RefreshFigures(ctx context.Context, clone *client.Clone, getenv func(string) string) error {
	f := loadFigures(clone)
	summary, err := savings(ctx, client.Options{Dir: clone.Root, Getenv: getenv}, 1)
	switch {
	case err == nil:
		f.Known, f.Saved, f.Balance, f.Trouble = true, summary.SavedTokens, summary.BalanceUSD, ""
	case errors.Is(err, client.ErrUnreachable):
		f.Trouble = "offline"
	default:
		f.Trouble = "run `memo doctor`"
	}
	return errors.Join(err, f.save(clone))
}

func (f figures) String() string {
	var parts []string
	if f.Known && f.Saved > 0 {
		parts = append(parts, "~"+Tokens(f.Saved)+" tokens saved")
	} else if f.Known {
		parts = append(parts, "0 tokens saved")
	}
	if f.Balance != nil {
		parts = append(parts, fmt.Sprintf("$%.2f left", *f.Balance))
	}
	if f.Trouble != "" {
		parts = append(parts, f.Trouble)
	}
	if parts == nil {
		return "memo"
	}
	return "memo: " + strings.Join(parts, " · ")
}

// Tokens spells a count in a few characters, as in 980, 74.3k and 1.2M.
func Tokens(n int64) string {
	switch size := max(n, -n); {
	case size < 1000:
		return fmt.Sprint(n)
	case size < 999_950:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	case size < 999_950_000:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	}
	return fmt.Sprintf("%.1fB", float64(n)/1e9)
}
