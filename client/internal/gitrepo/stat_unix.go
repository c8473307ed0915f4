//go:build linux || darwin

package gitrepo

import "golang.org/x/sys/unix"

// matchesStat never trusts a size of zero, which is how git marks an entry that it doubts.
func matchesStat(path string, stat []byte) (bool, error) {
	var info unix.Stat_t
	if err := unix.Lstat(path, &info); err != nil || stat == nil {
		return false, err
	}
	is := func(offset int, t unix.Timespec) bool {
		return statField(stat, offset) == uint32(t.Sec) && statField(stat, offset+4) == uint32(t.Nsec)
	}
	return info.Mode&unix.S_IFMT == unix.S_IFREG && is(statChanged, info.Ctim) && is(statModified, info.Mtim) &&
		statField(stat, statInode) == uint32(info.Ino) && statField(stat, statSize) == uint32(info.Size) && info.Size > 0, nil
}
