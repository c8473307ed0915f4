package tools

import (
	"context"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/capture"
	"github.com/memo/memo/workspace"
)

func deleteTool() Tool {
	return New("memo_delete", "Remove one of your user's notes for good. Dispute or supersede a teammate's instead.",
		Destroys, idProperty, []string{"id"},
		func(ctx context.Context, memo *client.Client, a idArgument) (string, error) {
			r, err := capture.Delete(ctx, memo, a.ID)
			if err != nil {
				return "", err
			}
			return workspace.ShortID(r.ID) + " deleted", nil
		})
}
