package notefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/textfile"
	"github.com/memo/memo/internal/textfmt"
)

// Dir is the folder's path from the root of a work tree.
const Dir = ".agents/memo"

// The limits on what a clone can make memo read.
const (
	MaxSize    = 256 << 10
	MaxEntries = 100_000 // files and folders, whether notes or not
	maxTotal   = 512 << 20
	maxDepth   = 8
)

// Folder is one work tree's notes. It follows no symbolic link.
type Folder struct{ Repo *gitrepo.Repo }

func (f Folder) full(name string) string { return filepath.Join(f.Repo.Root, name) }

// Exists reports whether the work tree has the folder, or something in its place.
func (f Folder) Exists() bool { return f.Has(Dir) }

// Has reports whether anything has that path.
func (f Folder) Has(name string) bool {
	_, err := os.Lstat(f.full(name))
	return err == nil
}

// Modified returns when a file was last written, which is never later than now.
func (f Folder) Modified(name string) time.Time {
	s, _ := statIn(nil, f.full(name))
	return time.Unix(0, min(s.modified, time.Now().UnixNano())).UTC().Truncate(time.Second)
}

// check refuses a path with a link in it.
func (f Folder) check(name string) *Problem {
	for ; name != "."; name = path.Dir(name) {
		if info, err := os.Lstat(f.full(name)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return &Problem{File: name, Cause: "it is a link, which memo does not follow", Fix: "put the real thing in its place"}
		}
	}
	return nil
}

// An Entry is a file or folder as it was last seen.
type Entry struct {
	Path string
	// Stamp changes with the content, even if the size and the time of modification
	// are kept. It is zero so soon after a change that the next one might not show.
	Stamp int64
}

// status is what the system knows of a file.
type status struct {
	isDir                    bool
	size                     int64
	inode, modified, changed int64 // the times in nanoseconds
}

func (s status) stamp(name string, now time.Time) int64 {
	const offset, prime = 14695981039346656037, 1099511628211 // FNV's
	tick := 20 * time.Millisecond
	if s.changed%int64(time.Second) == 0 { // as on FAT
		tick = 2 * time.Second
	}
	if now.Sub(time.Unix(0, s.changed)).Abs() < tick {
		return 0
	}
	sum := uint64(offset)
	for i := range len(name) {
		sum = (sum ^ uint64(name[i])) * prime
	}
	for _, n := range [...]int64{s.size, s.inode, s.modified, s.changed} {
		sum = (sum ^ uint64(n)) * prime
		sum ^= sum >> 32
	}
	return int64(sum | 1)
}

// Stat returns the entry of one path. Its Stamp is zero if there is no such file.
func (f Folder) Stat(name string) Entry {
	s, err := statIn(nil, f.full(name))
	if err != nil {
		return Entry{Path: name}
	}
	return Entry{name, s.stamp(name, time.Now())}
}

// Listing is the folder at one moment, in no order.
type Listing struct {
	Files, Folders []Entry

	entries int
	bytes   int64
}

// List reads no file. With a problem, it lists nothing.
func (f Folder) List() (*Listing, *Problem) {
	l := new(Listing)
	bad := f.check(Dir)
	if bad == nil {
		bad = f.list(l, Dir, time.Now())
	}
	if bad != nil {
		return new(Listing), bad
	}
	return l, nil
}

func (f Folder) list(l *Listing, name string, now time.Time) *Problem {
	const page = 4096
	tooMuch := func(what string) *Problem {
		return &Problem{File: Dir, Cause: "it has over " + what + ", so none of its notes is read", Fix: "delete some, or keep them on a gateway"}
	}
	if strings.Count(name, "/") > maxDepth+1 {
		return tooMuch(textfmt.Count(maxDepth, "level") + " of folders")
	}
	l.Folders = append(l.Folders, f.Stat(name))
	dir, err := os.Open(f.full(name))
	if err == nil {
		defer dir.Close()
	}
	for err == nil {
		var children []string
		children, err = dir.Readdirnames(page)
		if l.entries += len(children); l.entries > MaxEntries {
			return tooMuch(textfmt.Count(MaxEntries, "file"))
		}
		for _, child := range children {
			switch s, err := statIn(dir, child); {
			case err != nil || child[0] == '.': // it has just gone, or is an editor's
			case s.isDir:
				if bad := f.list(l, name+"/"+child, now); bad != nil {
					return bad
				}
			case strings.EqualFold(path.Ext(child), ".md") && !strings.EqualFold(child, "README.md"):
				file := name + "/" + child
				l.Files, l.bytes = append(l.Files, Entry{file, s.stamp(file, now)}), l.bytes+min(s.size, MaxSize)
			}
		}
		if l.bytes > maxTotal {
			return tooMuch(fmt.Sprint(maxTotal>>20, " MiB"))
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return unreadable(name, err)
}

func unreadable(name string, err error) *Problem {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &Problem{File: name, Cause: "it cannot be read (" + err.Error() + ")", Fix: "make it readable, or delete it"}
}

// Read returns a file's bytes.
func (f Folder) Read(name string) ([]byte, *Problem) {
	content, err := f.Repo.ReadTracked(name, MaxSize)
	switch {
	case errors.Is(err, gitrepo.ErrTooLarge):
		return nil, &Problem{File: name, Line: 1, Cause: fmt.Sprintf("it is over %d KiB", MaxSize>>10), Fix: "shorten it, or move it out of " + Dir}
	case errors.Is(err, gitrepo.ErrRefused):
		return nil, &Problem{File: name, Cause: "it is a link, or otherwise not a plain file of this repo", Fix: "put the note itself there"}
	case err != nil:
		return nil, unreadable(name, err)
	}
	return content, nil
}

// Write replaces or adds a file, and makes the folder if need be.
func (f Folder) Write(name string, content []byte) error {
	if bad := f.check(name); bad != nil {
		return bad
	}
	if err := atomicfile.MkdirAll(f.full(path.Dir(name)), 0o777); err != nil {
		return err
	}
	// What a kill left in the folder would be committed with it.
	return atomicfile.WriteVia(f.Repo.GitDir, f.full(name), content, 0o644)
}

// Remove deletes a file, if it is there.
func (f Folder) Remove(name string) error {
	if bad := f.check(path.Dir(name)); bad != nil {
		return bad
	}
	if err := atomicfile.Remove(f.full(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// ReadMe keeps the folder in git while it has no notes, and tells a reviewer what it is.
const ReadMe = Dir + "/README.md"

const readMe = "# Notes for coding agents\n\n" +
	"Each Markdown file here is one note that memo serves to the agents in this repo, for as long as\n" +
	"the code that it cites is unchanged. Review them as you would code. Deleting a file deletes its note.\n\n" +
	"Write one with `memo note TEXT --evidence PATH#SYMBOL`, or by hand:\n\n" +
	"```markdown\n---\ntype: gotcha\nevidence:\n  - src/cart.ts#Cart.total\n---\n\nTotals are in cents.\n```\n\n" +
	"`pins` records what the cited code was. Leave it to memo: `memo update ID --repin` renews it.\n"

// RemoveIfEmpty undoes [Folder.Create], unless the folder has anything of anyone's.
func (f Folder) RemoveIfEmpty() error {
	entries, _ := os.ReadDir(f.full(Dir))
	if content, _ := f.Read(ReadMe); len(entries) == 1 && textfile.Text(content) == readMe {
		if err := f.Remove(ReadMe); err != nil {
			return err
		}
	}
	_ = syscall.Rmdir(f.full(Dir)) // it fails on a folder that has something
	return nil
}

// Create makes the folder with its [ReadMe], unless it is there.
func (f Folder) Create() error {
	if bad := f.check(Dir); bad != nil {
		return bad
	}
	if f.Exists() {
		return nil
	}
	return f.Write(ReadMe, []byte(readMe))
}
