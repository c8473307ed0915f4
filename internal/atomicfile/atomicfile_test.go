package atomicfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/memo/memo/internal/atomicfile"
)

func TestWriteKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := os.Symlink("target", link); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
	// The first write goes through a dangling link; the second asks for another mode.
	for _, write := range []struct {
		text string
		perm os.FileMode
	}{{"one", 0o600}, {"two", 0o644}} {
		if err := atomicfile.Write(link, []byte(write.text), write.perm); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(target); string(got) != write.text {
			t.Errorf("target holds %q, want %q", got, write.text)
		}
		if info, _ := os.Stat(target); info.Mode().Perm() != 0o600 {
			t.Errorf("mode is %v, want 0600", info.Mode())
		}
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("folder holds %v, want only the link and its target", entries)
	}
}

func TestWriteRefusesLinkLoop(t *testing.T) {
	link := filepath.Join(t.TempDir(), "loop")
	if err := os.Symlink("loop", link); err != nil {
		t.Skipf("no symbolic links here: %v", err)
	}
	if err := atomicfile.Write(link, nil, 0o600); err == nil {
		t.Error("wrote through a loop of links")
	}
}

func TestWriteViaWorksWithoutItsScratchFolder(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	for _, scratch := range []string{t.TempDir(), filepath.Join(dir, "missing")} {
		err := atomicfile.WriteVia(scratch, path, []byte(scratch), 0o600)
		if got, _ := os.ReadFile(path); err != nil || string(got) != scratch {
			t.Errorf("via %s, the file holds %q: %v", scratch, got, err)
		}
	}
}

func TestLeftoversAreOnlyTemporaryFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.md", ".a.md.tmp", ".a.md.tmpl", ".a.md.tmp12x", ".b.md.tmp12", ".a.md.tmp4012345678"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := atomicfile.Leftovers(dir, "a.md"); len(got) != 1 || filepath.Base(got[0]) != ".a.md.tmp4012345678" {
		t.Errorf("found %v", got)
	}
}

func TestMkdirAllAndRemoveFailAsTheStandardOnesDo(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a", "b")
	path := filepath.Join(dir, "file")
	if err := errors.Join(atomicfile.MkdirAll(dir, 0o700), atomicfile.MkdirAll(dir, 0o700), atomicfile.Write(path, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	if atomicfile.MkdirAll(path, 0o700) == nil {
		t.Error("took a file for a folder")
	}
	if first, second := atomicfile.Remove(path), atomicfile.Remove(path); first != nil || !errors.Is(second, os.ErrNotExist) {
		t.Errorf("removing twice gave %v, then %v", first, second)
	}
}
