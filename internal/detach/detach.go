// Package detach starts background work that outlives a command.
package detach

import (
	"os"
	"os/exec"
)

// Self runs this program again with other arguments, and does not wait. The new
// process shares no terminal or pipe, so nothing waits for it either.
func Self(args ...string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, args...)
	cmd.SysProcAttr = ownSession()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
