package harness

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/background"
	"github.com/memo/memo/harness/internal/capture"
	"github.com/memo/memo/harness/internal/hooks"
	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/internal/home"
)

const embedJob = "embed"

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
	options := client.Options{Dir: job.Root, Getenv: getenv, CarryOn: true}
	clone, err := client.Locate(options)
	switch {
	case errors.Is(err, client.ErrNotRepo), errors.Is(err, os.ErrNotExist), err == nil && !clone.Joined:
		return nil // removed, or left, since
	case err != nil:
		return err
	case job.Kind == meter.RefreshJob:
		return meter.Refresh(ctx, clone, getenv)
	case job.Kind != hooks.FlushJob && job.Kind != embedJob:
		return nil
	}
	memo, err := client.Open(ctx, options)
	if err != nil {
		return err
	}
	if job.Kind == hooks.FlushJob {
		err = capture.Flush(ctx, memo.As(client.Agent{Unattended: true}), job.Session, getenv)
	}
	return errors.Join(err, memo.Drain(ctx), memo.Close())
}

// EmbedLater leaves the vectors that the embedded gateway lacks to the worker. If
// that fails they stay queued, and the next command asks again.
func EmbedLater(ctx context.Context, memo *client.Client, getenv func(string) string) {
	if clone := memo.Clone(); clone != nil && memo.HasBacklog(ctx) {
		_ = background.In(memo.Home(), getenv).Ask(background.Job{Kind: embedJob, Root: clone.Root})
	}
}
