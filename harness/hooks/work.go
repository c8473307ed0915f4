package hooks

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/capture"
	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/harness/meter"
	"github.com/memo/memo/internal/home"
)

const flushJob = "flush"

// workerLife ends a worker whatever its jobs do.
const workerLife = 2 * time.Minute

// Work does the jobs that hooks and the status line have queued. It leaves a job
// that is stuck behind, so the process must then exit.
func Work(ctx context.Context, getenv func(string) string) error {
	dir, err := home.Dir(getenv)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, workerLife)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		done <- background.In(dir, getenv).Drain(ctx, func(ctx context.Context, job background.Job) error { return work(ctx, job, getenv) })
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func work(ctx context.Context, job background.Job, getenv func(string) string) error {
	clone, err := client.Locate(client.Options{Dir: job.Root, Getenv: getenv})
	switch {
	case errors.Is(err, client.ErrNotRepo), errors.Is(err, os.ErrNotExist), err == nil && !clone.Joined:
		return nil // removed, or left, since
	case err != nil:
		return err
	case job.Kind == embedJob:
		return embed(ctx, clone, getenv)
	case job.Kind == meter.RefreshJob:
		return meter.Refresh(ctx, clone, getenv)
	case job.Kind == flushJob:
		return flush(ctx, clone, job.Session, getenv)
	}
	return nil
}

func flush(ctx context.Context, clone *client.Clone, session string, getenv func(string) string) error {
	memo, err := client.Open(ctx, client.Options{Dir: clone.Root, Getenv: getenv, CarryOn: true})
	if err != nil {
		return err
	}
	return errors.Join(capture.Flush(ctx, memo, session, getenv), memo.Drain(ctx), memo.Close())
}
