package hooks

import (
	"context"
	"errors"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/internal/home"
)

const embedJob = "embed"

// EmbedLater leaves the vectors that the embedded gateway lacks to the worker. If
// that fails they stay queued, and the next command asks again.
func EmbedLater(ctx context.Context, memo *client.Client, getenv func(string) string) {
	if !memo.HasBacklog(ctx) {
		return
	}
	dir, homeErr := home.Dir(getenv)
	clone, err := client.Locate(client.Options{Getenv: getenv})
	if err == nil && homeErr == nil {
		_ = background.In(dir, getenv).Ask(background.Job{Kind: embedJob, Root: clone.Root})
	}
}

func embed(ctx context.Context, clone *client.Clone, getenv func(string) string) error {
	memo, err := client.Open(ctx, client.Options{Dir: clone.Root, Getenv: getenv})
	if err != nil {
		return err
	}
	return errors.Join(memo.Drain(ctx), memo.Close())
}
