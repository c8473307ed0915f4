package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/memo/memo/bench/internal/process"
)

// disk is an ext4 file system in an image file. The image has what the kernel has sent
// to the device, and so lacks whatever a power cut would take from memory.
type disk struct{ image, dir string }

func newDisk(parent string) (*disk, error) {
	d := &disk{filepath.Join(parent, "disk.img"), filepath.Join(parent, "disk")}
	if err := os.Mkdir(d.dir, 0o700); err != nil {
		return nil, err
	}
	if err := execute("mkfs.ext4", "-q", "-E", "lazy_itable_init=0", d.image, "2G"); err != nil {
		return nil, err
	}
	return d, d.mount()
}

func execute(program string, args ...string) error {
	_, err := process.Output(exec.Command(program, args...))
	return err
}

// mount turns off the flushes that ext4 does of its own accord, which would hide a missing one.
func (d *disk) mount() error {
	return execute("mount", "-o", "loop,commit=3600,noauto_da_alloc", d.image, d.dir)
}

// unmount waits for the last of the killed processes to let go.
func (d *disk) unmount() (err error) {
	for range 100 {
		if err = execute("umount", d.dir); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

func (d *disk) flush() error { return execute("sync", "--file-system", d.dir) }

// dropUnflushed mounts in the disk's place a copy of its image, taken before the
// unmounting that would flush it. No process may be using it.
func (d *disk) dropUnflushed() error {
	for still := false; !still; { // the kernel may be writing old pages out
		before, err := os.Stat(d.image)
		if err == nil {
			err = execute("cp", "--sparse=always", d.image, d.image+".cut")
		}
		if err != nil {
			return err
		}
		after, err := os.Stat(d.image)
		still = err == nil && after.ModTime().Equal(before.ModTime())
	}
	if err := d.unmount(); err != nil {
		return err
	}
	if err := os.Rename(d.image+".cut", d.image); err != nil {
		return err
	}
	return d.mount()
}
