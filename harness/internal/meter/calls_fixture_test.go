package meter

import (
	"testing"

	"github.com/memo/memo/usage"
)

func TestCallsOfVersion1Open(t *testing.T) {
	got, err := Calls("../../../testdata/formats/v1/runs/shop.calls-v1.jsonl").Totals(usage.Prices{})
	if err != nil || len(got.Agents) != 1 || got.Agents[0].Agent != "coder" ||
		got.InputTokens != 43210 || got.CachedTokens != 200 || got.OutputTokens != 159 || got.MeanSeconds != 1.5 {
		t.Errorf("got %+v, %v", got, err)
	}
}
