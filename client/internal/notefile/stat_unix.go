//go:build linux || darwin

package notefile

import (
	"os"

	"golang.org/x/sys/unix"
)

// statIn follows no link. With no folder, the name is a whole path.
func statIn(dir *os.File, name string) (status, error) {
	fd := unix.AT_FDCWD
	if dir != nil {
		fd = int(dir.Fd())
	}
	var info unix.Stat_t
	err := unix.Fstatat(fd, name, &info, unix.AT_SYMLINK_NOFOLLOW)
	return status{info.Mode&unix.S_IFMT == unix.S_IFDIR, info.Size, int64(info.Ino), info.Mtim.Nano(), info.Ctim.Nano()}, err
}
