//go:build linux || darwin

package gitrepo

import "golang.org/x/sys/unix"

type fileInfo unix.Stat_t

func (info *fileInfo) lstat(path string) error { return unix.Lstat(path, (*unix.Stat_t)(info)) }

// matches never trusts a size of zero, which is how git marks an entry that it doubts.
func (info *fileInfo) matches(stat []byte) bool {
	is := func(offset int, t unix.Timespec) bool {
		return statField(stat, offset) == uint32(t.Sec) && statField(stat, offset+4) == uint32(t.Nsec)
	}
	return info.Mode&unix.S_IFMT == unix.S_IFREG && is(statChanged, info.Ctim) && is(statModified, info.Mtim) &&
		statField(stat, statInode) == uint32(info.Ino) && statField(stat, statSize) == uint32(info.Size) && info.Size > 0
}
