package local

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/workspace"
)

func filesWith(t *testing.T, notes int) (files *Files, path func(i int) string) {
	t.Helper()
	root := t.TempDir()
	if out, err := exec.Command("git", "init", root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo, err := gitrepo.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	files = &Files{Path: filepath.Join(t.TempDir(), "files.db"), Folder: notefile.Folder{Repo: repo}, Warn: func(string) {}}
	t.Cleanup(func() { _, _ = files.Close(), repo.Close() })
	if err := files.Folder.Create(); err != nil {
		t.Fatal(err)
	}
	path = func(i int) string { return filepath.Join(root, notefile.Dir, fmt.Sprint(i, ".md")) }
	for i := range notes {
		if err := os.WriteFile(path(i), fmt.Append(nil, "Note ", i), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return files, path
}

func textsOf(t *testing.T, files *Files, hurry bool) map[string]bool {
	t.Helper()
	files.Refresh(t.Context(), hurry)
	texts := map[string]bool{}
	if err := (Items{Sources: []Source{files}}).Each(t.Context(), func(it *workspace.Item) bool { texts[it.Text] = true; return true }); err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file has no time of its last change there")
	}
	files, path := filesWith(t, fewChanges+1)
	// Until the stamps are old enough to go by, every file is read each time.
	for textsOf(t, files, false); !files.hasSameFolders(t.Context()); {
		files.Refresh(t.Context(), false)
	}
	info, _ := os.Stat(path(1))
	if err := os.WriteFile(path(1), []byte("Edit 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path(1), info.ModTime(), info.ModTime()); err != nil {
		t.Fatal(err)
	}
	if texts := textsOf(t, files, true); texts["Note 1"] || !texts["Note 2"] {
		t.Error("a hook serves the text from before the edit, or no others")
	}
	if !textsOf(t, files, true)["Edit 1"] {
		t.Error("the next hook lacks the edit")
	}
}

func TestHooksReadManyFilesAFewAtATime(t *testing.T) {
	files, _ := filesWith(t, fewChanges+50)
	if n := len(textsOf(t, files, true)); n == 0 || n > fewChanges {
		t.Errorf("a hook read %d files", n)
	}
	if n := len(textsOf(t, files, false)); n != fewChanges+50 {
		t.Errorf("a command read %d files", n)
	}
}

func TestADamagedCacheOfFilesIsMadeAgain(t *testing.T) {
	files, _ := filesWith(t, 2)
	if err := os.WriteFile(files.Path, []byte("not a database, though long enough to have a header"), 0o600); err != nil {
		t.Fatal(err)
	}
	if texts := textsOf(t, files, false); len(texts) != 2 {
		t.Errorf("got %v", texts)
	}
}

func TestANewWorkTreeStartsFromAnothersCache(t *testing.T) {
	first, _ := filesWith(t, fewChanges+2)
	textsOf(t, first, false)
	next, path := filesWith(t, fewChanges+1)
	if err := os.WriteFile(path(1), []byte("Edit 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	next.Seed = first.Path
	// A hook reads only half as many files itself.
	if texts := textsOf(t, next, true); len(texts) < fewChanges || texts["Note 1"] || texts[fmt.Sprint("Note ", fewChanges+1)] {
		t.Errorf("a hook has %d notes, or some of the other work tree's", len(texts))
	}
	if texts := textsOf(t, next, false); len(texts) != fewChanges+1 || !texts["Edit 1"] {
		t.Errorf("a command has %d notes, or lacks the edit", len(texts))
	}
}

func TestANewWorkTreeDoesWithoutADamagedOrMissingSeed(t *testing.T) {
	files, _ := filesWith(t, fewChanges+1)
	textsOf(t, files, false)
	if err := files.Close(); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(files.Path)
	clear(content[len(content)/2:])
	if err := os.WriteFile(files.Path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, seed := range []string{files.Path, files.Path + ".missing"} {
		next := &Files{Path: filepath.Join(t.TempDir(), "files.db"), Seed: seed, Folder: files.Folder, Warn: func(text string) { t.Error(text) }}
		defer next.Close()
		if n := len(textsOf(t, next, false)); n != fewChanges+1 {
			t.Errorf("from %s it has %d notes", seed, n)
		}
	}
}

func TestACacheGoesAfterItsWorkTree(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"kept", "gone", "new"} {
		files, _ := filesWith(t, 1)
		files.Path = filepath.Join(dir, name)
		textsOf(t, files, false)
		_ = files.Close()
		if name == "gone" {
			_ = os.RemoveAll(files.Folder.Repo.Root)
		}
	}
	for name, want := range map[string]bool{"kept": true, "gone*": false, "new": true} {
		if left, _ := filepath.Glob(filepath.Join(dir, name)); len(left) > 0 != want {
			t.Errorf("of %s, %q are left", name, left)
		}
	}
}
