package gitrepo

import "golang.org/x/sys/unix"

// readWithoutLinks reads a regular file of at most limit bytes that has no symlink
// in its path. It gives up on anything else, and on a kernel before 5.6.
func readWithoutLinks(path string, limit int64) ([]byte, bool) {
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_NONBLOCK | unix.O_CLOEXEC | unix.O_NOCTTY, Resolve: unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &how)
	if err != nil {
		return nil, false
	}
	defer func() { _ = unix.Close(fd) }()
	var info unix.Stat_t
	if unix.Fstat(fd, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG || info.Size > limit {
		return nil, false
	}
	content := make([]byte, info.Size+1) // the last byte shows a file that has grown
	size, err := unix.Read(fd, content)
	return content[:info.Size], err == nil && int64(size) == info.Size
}
