//go:build unix

package background

import (
	"errors"
	"os"
	"syscall"
)

const (
	lockVar = "MEMO_WORKER_LOCKED"
	lockFD  = 3
)

// start hands the worker a lock that is already held, so that of fifty hooks at
// once only one starts a process.
func (q Queue) start() error {
	file, err := os.OpenFile(q.home.WorkerLock(), os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return nil
	} else if err != nil {
		return err
	}
	cmd, err := q.workerCommand()
	if err != nil {
		return err
	}
	cmd.Env, cmd.ExtraFiles = append(cmd.Env, lockVar+"=1"), []*os.File{file}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// inherited returns the lock that start handed over, once.
func inherited() *os.File {
	if os.Getenv(lockVar) == "" {
		return nil
	}
	_ = os.Unsetenv(lockVar)
	syscall.CloseOnExec(lockFD)
	return os.NewFile(lockFD, "worker.lock")
}
