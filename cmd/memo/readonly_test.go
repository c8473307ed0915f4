//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// withReadOnlyHome takes away the right to write memo's folder, and returns a way to run
// memo then. Root ignores modes, so it hands everything to another user and runs as them.
func (p person) withReadOnlyHome() func(args ...string) (string, error) {
	const nobody = 65534
	p.run("worker")
	home, asRoot := filepath.Dir(p.memoHome()), os.Geteuid() == 0
	chmod := func(folders, files fs.FileMode) {
		p.must(filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			} else if entry.IsDir() {
				return os.Chmod(path, folders)
			}
			return os.Chmod(path, files)
		}))
	}
	chmod(0o500, 0o400)
	p.t.Cleanup(func() { chmod(0o700, 0o600) })
	program := binary
	if asRoot {
		program = filepath.Join(filepath.Dir(home), "memo")
		p.must(os.Link(binary, program))
		p.must(exec.Command("chown", "-R", "65534", home, p.dir).Run())
		p.must(os.Chmod(filepath.Dir(home), 0o755))
	}
	return func(args ...string) (string, error) {
		cmd := exec.Command(program, args...)
		if cmd.Dir, cmd.Env = p.dir, p.env; asRoot {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
}

func TestReadingWorksWithAReadOnlyHome(t *testing.T) {
	for _, gateway := range []string{"embedded", "served"} {
		t.Run(gateway, func(t *testing.T) {
			c := newCapturing(t)
			ann := c.ann
			if gateway == "served" {
				c.join()
			} else {
				ann.run("init")
			}
			c.work("s1")
			ann.run("note", "The bucket is in Ireland", "--evidence", "src/upload.ts#upload")
			fix := ann.only("fix").ID
			memo := ann.withReadOnlyHome()
			c.bo.run("note", "The bucket is versioned", "--confirm")

			for _, command := range []string{"context bucket", "search bucket", "list", "retrieve upload", "export"} {
				out, err := memo(strings.Fields(command)...)
				if err != nil {
					t.Errorf("%s: %v", command, err)
				}
				ann.has(out, "Ireland", "five tries")
			}
			for _, command := range []string{"check", "status", "stats", "profile", "get " + fix} {
				if out, err := memo(strings.Fields(command)...); err != nil {
					t.Errorf("%s: %v\n%s", command, err, out)
				}
			}
			if out, _ := memo("list"); strings.Contains(out, "versioned") != (gateway == "served") {
				t.Errorf("of a teammate's new note, list says:\n%s", out)
			}
			// A write is acknowledged only where it can be kept.
			if out, err := memo("note", "Carts expire"); (err == nil) != (gateway == "served") {
				t.Errorf("note: %v\n%s", err, out)
			} else if err != nil {
				ann.has(out, "writable, or set MEMO_HOME")
			}
			if out, err := memo("done", fix); err == nil || !strings.Contains(out, "read-only") {
				t.Errorf("a change to a capture: %v\n%s", err, out)
			}
		})
	}
}

func TestNoteFilesAreReadWithAReadOnlyHome(t *testing.T) {
	t.Parallel()
	remote := shopWithNotes(t)
	for _, wasWritable := range []bool{false, true} {
		t.Run(strconv.FormatBool(wasWritable), func(t *testing.T) {
			bob := cloneAs(t, "Bob", remote)
			temp := t.TempDir()
			bob.must(os.Chmod(temp, 0o777))
			bob.env = append(bob.env, "TMPDIR="+temp)
			if wasWritable {
				bob.run("note", "I like tabs", "--private")
			}
			bob.write(".agents/memo/new.md", "Tax is a fifth\n")
			out, err := bob.withReadOnlyHome()("list")
			if err != nil || strings.Contains(out, "I like tabs") != wasWritable {
				t.Errorf("list: %v\n%s", err, out)
			}
			bob.has(out, "for each line", "a fifth")
		})
	}
}
