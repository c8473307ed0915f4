package gitrepo

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/memo/memo/internal/gittest"
)

func openWatched(t *testing.T, dir string) *Repo {
	t.Helper()
	r, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	if r.Watch(); r.Stamp(t.Context()) == 0 {
		t.Skip("the temporary folder's file system cannot be watched")
	}
	return r
}

// changeSomething may fail to, as when it deletes what is not there.
func changeSomething(random *rand.Rand, repo *gittest.Repo) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	folder := func() string { return pick("src", "src/deep/er", "build", "logs", "né w") }
	file := func() string { return pick(folder(), ".") + "/" + pick("a.ts", "[id].ts", "x.log") }
	on := func(name string) string { return filepath.Join(repo.Dir, name) }
	a := file()
	switch action := pick("write", "write", "write", "delete", "rename", "chmod", "folder", "ignore", "git"); action {
	case "write":
		repo.Write(a, pick("one", "two", "three"))
	case "delete":
		_ = os.RemoveAll(on(pick(a, a, folder())))
	case "rename":
		_ = os.Rename(on(a), on(file()))
	case "chmod":
		_ = os.Chmod(on(a), 0o755)
	case "folder":
		_ = os.Rename(on(folder()), on(folder()))
		_ = os.MkdirAll(on(folder()), 0o755)
	case "ignore":
		repo.Write(pick(".gitignore", "src/.gitignore", ".git/info/exclude"), pick("build/", "*.log", "deep", ""))
	default:
		commands := [][]string{
			{"add", "-A"}, {"add", "-f", a}, {"commit", "-qam", "Change"}, {"reset", "--soft", "HEAD~"}, {"update-index", "--assume-unchanged", a},
		}
		_, _ = repo.Try(commands[random.IntN(len(commands))]...)
	}
	return a
}

func TestAWatchedStatusIsGitsOwnAfterAnyChange(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			repo.Write("src/a.ts", "one")
			repo.Write(".gitignore", "build/\n*.log\n")
			repo.Commit("Start")
			r, random := openWatched(t, repo.Dir), rand.New(rand.NewPCG(seed, 2))
			for step := range 80 {
				last := changeSomething(random, repo)
				got, err := r.Status(t.Context())
				want, wantErr := r.askStatus(t.Context(), nil)
				if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" || err != nil || wantErr != nil {
					t.Fatalf("step %d, at %s: %v, %v (-git +watched):\n%s", step, last, err, wantErr, diff)
				}
				tracked := r.TrackedFiles()
				if inIndex := r.findTracked(); !slices.EqualFunc(tracked.files, inIndex.files, func(a, b trackedFile) bool { return bytes.Equal(a.path, b.path) }) {
					t.Fatalf("step %d: tracked %s, want %s", step, tracked.files, inIndex.files)
				}
			}
			if r.Stamp(t.Context()) == 0 {
				t.Error("the watch gave up")
			}
		})
	}
}

func TestTheStampMovesOnlyForWhatGitCouldSee(t *testing.T) {
	repo := gittest.New(t)
	repo.Write(".gitignore", "node_modules/\n")
	repo.Write("node_modules/dep/a.js", "1")
	repo.Commit("Start")
	r := openWatched(t, repo.Dir)
	before := r.Stamp(t.Context())
	repo.Write("node_modules/dep/a.js", "2")
	if _, err := r.Status(t.Context()); err != nil || r.Stamp(t.Context()) != before {
		t.Errorf("an ignored folder, or asking git, moved the stamp: %v", err)
	}
	for i := range maxTouched + 5 {
		repo.Write(fmt.Sprint(i, ".ts"), "")
	}
	if status, err := r.Status(t.Context()); len(status) != maxTouched+5 || r.Stamp(t.Context()) <= before {
		t.Errorf("after many writes, %d files are changed: %v", len(status), err)
	}
}
