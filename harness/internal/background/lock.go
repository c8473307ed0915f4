package background

import (
	"context"
	"os"
	"os/exec"
	"time"

	"github.com/gofrs/flock"
)

// lock takes the lock that the process was started with, or else waits for it.
func (q Queue) lock(ctx context.Context) (unlock func(), err error) {
	if file := inherited(); file != nil {
		return func() { _ = file.Close() }, nil
	}
	if err := os.MkdirAll(q.home, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(q.lockPath())
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

func (q Queue) busy() bool {
	lock := flock.New(q.lockPath())
	got, _ := lock.TryLock()
	_ = lock.Unlock()
	return !got
}

// workerCommand has no pipes, for a harness would wait until they closed.
func (q Queue) workerCommand() (*exec.Cmd, error) {
	self, err := os.Executable()
	cmd := exec.Command(self, "worker")
	cmd.Dir, cmd.Env = q.home, append(os.Environ(), "MEMO_HOME="+q.home)
	return cmd, err
}
