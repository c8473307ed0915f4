package meter

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/usage"
)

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
		all = append(all, usage.Saving{Session: s.Session, Tokens: s.SavedTokens, Time: s.Last})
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
