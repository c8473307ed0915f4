//go:build unix

package gitrepo

import (
	"os"
	"syscall"
)

// isOwn reports whether this user is known to own all of the files.
func isOwn(names ...string) bool {
	for _, name := range names {
		var stat syscall.Stat_t
		if syscall.Lstat(name, &stat) != nil || int(stat.Uid) != os.Geteuid() {
			return false
		}
	}
	return true
}
