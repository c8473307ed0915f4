//go:build linux || darwin

package gitrepo

import (
	"os"

	"golang.org/x/sys/unix"
)

// withContent lends out a file that is only ever replaced. Mapping it, as git does, spares
// a page fault for every 4 KiB.
func withContent(path string, use func([]byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	content, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_PRIVATE)
	if err != nil {
		return err
	}
	use(content)
	return unix.Munmap(content)
}
