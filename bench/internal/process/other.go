//go:build !unix

package process

import (
	"os"
	"os/exec"
	"time"
)

// OwnCPU is the clock's, because Windows counts CPU time in steps of 16 ms.
func OwnCPU() time.Duration { return time.Duration(time.Now().UnixNano()) }

// PeakMemory is not known here.
func PeakMemory(*os.ProcessState) int64 { return 0 }

// Group does nothing here.
func Group(*exec.Cmd) (kill func()) { return func() {} }
