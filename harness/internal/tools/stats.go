package tools

import (
	"context"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/meter"
)

func statsTool() Tool {
	return New("memo_stats", "Count the notes, and the tokens that memo has spent and saved.", Reads, "", nil,
		func(ctx context.Context, memo *client.Client, _ struct{}) (string, error) {
			stats, err := meter.StatsOf(ctx, memo)
			if err != nil {
				return "", err
			}
			return stats.String(), nil
		})
}
