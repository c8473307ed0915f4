package atomicfile_test

import (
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
