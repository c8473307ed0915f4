package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/setup"
)

// disk is an ext4 file system in an image file. The image has what the kernel has sent
// to the device, and so lacks whatever a power cut would take from memory.
type disk struct{ image, dir string }

func newDisk(parent string) *disk {
	d := &disk{filepath.Join(parent, "disk.img"), filepath.Join(parent, "disk")}
	must.Do(os.Mkdir(d.dir, 0o700))
	setup.Tool("mkfs.ext4", "-q", "-E", "lazy_itable_init=0", d.image, "2G")
	d.mount()
	return d
}

// mount turns off the flushes that ext4 does of its own accord, which would hide a missing one.
func (d *disk) mount() { setup.Tool("mount", "-o", "loop,commit=3600,noauto_da_alloc", d.image, d.dir) }

// unmount waits for the last of the killed processes to let go.
func (d *disk) unmount() (err error) {
	for range 100 {
		if _, err = process.Output(exec.Command("umount", d.dir)); err == nil {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

func (d *disk) flush() { setup.Tool("sync", "--file-system", d.dir) }

// dropUnflushed mounts in the disk's place a copy of its image, taken before the
// unmounting that would flush it. No process may be using it.
func (d *disk) dropUnflushed() {
	for still := false; !still; { // the kernel may be writing old pages out
		before := must.Get(os.Stat(d.image))
		setup.Tool("cp", "--sparse=always", d.image, d.image+".cut")
		still = must.Get(os.Stat(d.image)).ModTime().Equal(before.ModTime())
	}
	must.Do(d.unmount())
	must.Do(os.Rename(d.image+".cut", d.image))
	d.mount()
}
