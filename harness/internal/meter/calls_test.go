package meter_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/usage"
)

func TestCallsAreAddedUpByAgentAtEachTokensOwnPrice(t *testing.T) {
	calls := meter.Calls(filepath.Join(t.TempDir(), "calls"))
	if err := os.WriteFile(string(calls), []byte(`{"agent":"torn","inp`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, call := range []meter.Call{
		{Agent: "coder", Model: "m", CacheWrite1h: 1e6, Seconds: 1},
		{Agent: "coder", Model: "m", CacheRead: 3e6, Output: 1e6, Seconds: 3},
		{Agent: "auditor", Model: "unknown", Input: 2e6, Seconds: 5},
	} {
		if err := calls.Add(call); err != nil {
			t.Fatal(err)
		}
	}
	got, err := calls.Totals(usage.Prices{"m": {Input: 3, Output: 15, CacheRead: 1}})
	want := meter.Runs{
		RunTotals: meter.RunTotals{Calls: 3, InputTokens: 6e6, CachedTokens: 3e6, OutputTokens: 1e6, CacheHitRate: 0.5, USD: 6 + 18, UncachedUSD: 27, Unpriced: 1, MeanSeconds: 3},
		Agents: []meter.RunTotals{
			{Agent: "auditor", Calls: 1, InputTokens: 2e6, Unpriced: 1, MeanSeconds: 5},
			{Agent: "coder", Calls: 2, InputTokens: 4e6, CachedTokens: 3e6, OutputTokens: 1e6, CacheHitRate: 0.75, USD: 6 + 18, UncachedUSD: 27, MeanSeconds: 2},
		},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestALongPromptIsPricedAtItsOwnRates(t *testing.T) {
	haiku, _ := usage.ListPrices().Of("claude-haiku-5-5")
	// What Claude Code 2.1.358 billed for each call.
	for want, call := range map[float64]meter.Call{0.01: {Input: 100_000}, 0.0075005: {Input: 1, CacheRead: 100_000, Output: 1000}} {
		if got, known := call.Cost(haiku); !known || math.Abs(got-want) > 1e-12 {
			t.Errorf("%+v costs %g, want %g", call, got, want)
		}
	}
}
