package tools

import (
	"context"

	"github.com/memo/memo/client"
)

func statsTool() Tool {
	return New("memo_stats", "Count the notes, and the tokens that memo has spent and saved.", Reads, "", nil,
		func(ctx context.Context, memo *client.Client, _ struct{}) (string, error) {
			stats, err := memo.Stats(ctx)
			if err != nil {
				return "", err
			}
			return stats.String(), nil
		})
}
