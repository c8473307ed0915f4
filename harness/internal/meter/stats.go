package meter

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/usage"
)

const unknownModel = "unknown"

// Stats are a workspace's, with what memo has saved and cost in this clone.
type Stats struct {
	*client.Stats
	Tokens Tally `json:"tokens"`
	// CompressionRatio is tokens before over tokens after, or 0 before any.
	CompressionRatio float64 `json:"compression_ratio"`
	TokensSaved      int64   `json:"tokens_saved"` // net
	// DollarsSaved is net too. It covers the models that have a price, and is nil
	// if none has.
	DollarsSaved *float64 `json:"dollars_saved"`
	Unpriced     []string `json:"unpriced"`
	Runs         Runs     `json:"runs"`
}

// StatsOf adds the clone's figures, if there is a clone, to the workspace's.
func StatsOf(ctx context.Context, memo *client.Client) (*Stats, error) {
	counts, err := memo.Stats(ctx)
	if err != nil {
		return nil, err
	}
	s := &Stats{Stats: counts, Unpriced: []string{}}
	prices, err := Prices(memo.Home())
	if err != nil {
		return nil, err
	}
	if clone := memo.Clone(); clone != nil {
		tallies, err := BalanceOf(clone).load()
		if err != nil {
			return nil, err
		}
		s.addUp(memo.Home(), tallies, prices)
	}
	s.Runs, err = CallsOf(memo).Totals(prices)
	return s, err
}

func (s *Stats) addUp(dir string, tallies map[string]Tally, prices usage.Prices) {
	_ = Ledgers(dir).CatchUp() // they only refine the rate
	report, _ := Ledgers(dir).Report(time.Now(), nil)
	var dollars, highest float64
	for _, model := range slices.Sorted(maps.Keys(tallies)) {
		s.Tokens = s.Tokens.plus(tallies[model])
		perToken, priced := report.Spending[model].PerNewToken(prices, model)
		if !priced {
			s.Unpriced = append(s.Unpriced, cmp.Or(model, unknownModel))
			continue
		}
		dollars += float64(tallies[model].Net()) * perToken
		s.DollarsSaved, highest = &dollars, max(highest, perToken)
	}
	// A session pays the fixed part before it names its model, and that must not be free.
	dollars += float64(min(tallies[""].Net(), 0)) * highest
	if s.TokensSaved = s.Tokens.Net(); s.Tokens.After > 0 {
		s.CompressionRatio = float64(s.Tokens.Before) / float64(s.Tokens.After)
	}
}

// String is the report that people and agents read.
func (s *Stats) String() string {
	t, compression := s.Tokens, "nothing yet"
	if t.Outputs > 0 {
		compression = fmt.Sprintf("%.1f to 1: %d tokens became %d; outputs shortened: %d", s.CompressionRatio, t.Before, t.After, t.Outputs)
	}
	var money []string
	if s.DollarsSaved != nil {
		money = append(money, strings.Replace(fmt.Sprintf("$%.2f", *s.DollarsSaved), "$-", "-$", 1))
	}
	if named := slices.DeleteFunc(slices.Clone(s.Unpriced), func(model string) bool { return model == unknownModel }); len(named) > 0 {
		money = append(money, "unpriced: "+strings.Join(named, ", "))
	}
	net := fmt.Sprintf("%d input tokens in this clone, after %d recalled and %d injected", s.TokensSaved, t.Recalled, t.Injected)
	if money != nil {
		net += " (" + strings.Join(money, "; ") + ")"
	}
	return fmt.Sprintf("%s\ncompression  %s\nnet saved    %s%s", s.Stats, compression, net, s.Runs.table())
}
