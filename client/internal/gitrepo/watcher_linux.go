package gitrepo

import (
	"bytes"
	"encoding/binary"
	"errors"
	"maps"
	"slices"
	"syscall"
)

const watchedEvents = syscall.IN_MODIFY | syscall.IN_CLOSE_WRITE | syscall.IN_ATTRIB | syscall.IN_CREATE | syscall.IN_DELETE |
	syscall.IN_MOVE | syscall.IN_DELETE_SELF | syscall.IN_MOVE_SELF | syscall.IN_ONLYDIR | syscall.IN_EXCL_UNLINK

// watcher reads inotify(7) when asked. Libraries read it from a goroutine, and so
// cannot say that every earlier change has been delivered.
type watcher struct {
	fd      int
	folders map[int]string // by watch descriptor
	former  map[int]string // those from before begin
	buffer  []byte
}

func newWatcher() (*watcher, error) {
	fd, err := syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return &watcher{fd: fd, folders: map[int]string{}, former: map[int]string{}, buffer: make([]byte, 64<<10)}, nil
}

// begin starts a new set of folders, which dropRest ends.
func (w *watcher) begin() {
	maps.Copy(w.former, w.folders)
	clear(w.folders)
}

func (w *watcher) add(dir string) error {
	var info syscall.Statfs_t
	if err := syscall.Statfs(dir, &info); err != nil {
		return err
	}
	// On a network or shared file system, another machine's writes raise no event.
	const ext, xfs, btrfs, zfs, f2fs, bcachefs, tmpfs, overlay = 0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630
	if !slices.Contains([]uint32{ext, xfs, btrfs, zfs, f2fs, bcachefs, tmpfs, overlay}, uint32(info.Type)) {
		return errCannotWatch
	}
	descriptor, err := syscall.InotifyAddWatch(w.fd, dir, watchedEvents)
	if err == nil {
		w.folders[descriptor] = dir
	}
	return err
}

func (w *watcher) dropRest() {
	for descriptor := range w.former {
		if w.folders[descriptor] == "" {
			_, _ = syscall.InotifyRmWatch(w.fd, uint32(descriptor)) // it may have gone with its folder
		}
	}
	clear(w.former)
}

// drain visits the events since the last call.
func (w *watcher) drain(visit func(event)) error {
	for {
		n, err := syscall.Read(w.fd, w.buffer)
		if errors.Is(err, syscall.EAGAIN) {
			return nil
		} else if err != nil {
			return err
		}
		// Each is a struct inotify_event: descriptor, mask, cookie, length, name.
		for data := w.buffer[:n]; len(data) > 0; {
			descriptor, mask := int32(binary.NativeEndian.Uint32(data)), binary.NativeEndian.Uint32(data[4:])
			end := syscall.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(data[12:]))
			name := bytes.TrimRight(data[syscall.SizeofInotifyEvent:end], "\x00")
			if dir := w.folders[int(descriptor)]; dir != "" || mask&syscall.IN_Q_OVERFLOW != 0 {
				visit(event{dir, string(name), mask&syscall.IN_ISDIR != 0})
			}
			data = data[end:]
		}
		if n < len(w.buffer)/2 {
			return nil // the queue was empty, and a busy writer must not hold up the answer
		}
	}
}

func (w *watcher) close() { _ = syscall.Close(w.fd) }
