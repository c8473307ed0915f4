package background

import (
	"context"
	"os"
	"os/exec"

	"github.com/gofrs/flock"

	"github.com/memo/memo/internal/home"
)

// lock takes the lock that the process was started with, or else waits for it.
func (q Queue) lock(ctx context.Context) (unlock func(), err error) {
	if file := inherited(); file != nil {
		return func() { _ = file.Close() }, nil
	}
	return home.Lock(ctx, q.home.WorkerLock())
}

func (q Queue) busy() bool {
	lock := flock.New(q.home.WorkerLock())
	got, _ := lock.TryLock()
	_ = lock.Unlock()
	return !got
}

// workerCommand gives the worker no pipes, since a harness would wait for them to close.
func (q Queue) workerCommand() (*exec.Cmd, error) {
	self, err := os.Executable()
	cmd := exec.Command(self, "worker")
	cmd.Dir = string(q.home)
	cmd.Env = append(os.Environ(), "MEMO_HOME="+cmd.Dir)
	return cmd, err
}
