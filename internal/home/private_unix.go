//go:build unix

package home

import (
	"fmt"
	"os"
	"syscall"
)

// checkPrivate refuses what another user may have put in the temporary folder that all share.
func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Geteuid() || !info.IsDir() || info.Mode().Perm() != folderMode {
		return fmt.Errorf("%s is not a folder of yours alone", dir)
	}
	return nil
}
