package background

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// start cannot hand a lock over here, so two hooks may each start a worker. The
// second waits for the first, finds nothing to do, and ends.
func (q Queue) start() error {
	if q.busy() {
		return nil
	}
	cmd, err := q.workerCommand()
	if err != nil {
		return err
	}
	// A hidden console of its own: with none at all, each git it runs would open a window.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

func inherited() *os.File { return nil }
