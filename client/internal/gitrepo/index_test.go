package gitrepo

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/internal/gittest"
)

// randomIndex has paths of every padding, some too long for the length field,
// with every flag.
func randomIndex(t *testing.T, random *rand.Rand, algorithm, version string) *Repo {
	g := gittest.Init(t, "--object-format="+algorithm)
	g.Write("a", "a")
	blob := g.Git("hash-object", "-w", "a")
	add := []string{"update-index", "--add", "--index-version=" + version}
	var paths []string
	for i := range 60 {
		depth := []int{0, 1, 2, 60, 1500}[random.IntN(5)]
		paths = append(paths, fmt.Sprint(strings.Repeat("é/", depth), i, strings.Repeat("x", random.IntN(9))))
		add = append(add, "--cacheinfo", "100644,"+blob+","+paths[i])
	}
	g.Git(add...)
	g.Git(append([]string{"update-index", "--assume-unchanged"}, paths[:20]...)...)
	if version != "2" {
		g.Git(append([]string{"update-index", "--skip-worktree"}, paths[10:30]...)...)
	}
	g.Git("write-tree") // adds an extension
	r, err := Open(g.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestIndexParserAgreesWithGit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, algorithm := range []string{"sha1", "sha256"} {
		for _, version := range []string{"2", "3", "4"} {
			r := randomIndex(t, random, algorithm, version)
			var got, want []string
			if !r.scanIndex(func(e indexEntry) { e.stat = nil; got = append(got, fmt.Sprint(e)) }) {
				t.Fatalf("cannot parse version %s with %s", version, algorithm)
			}
			if err := r.askIndex(t.Context(), func(e indexEntry) { want = append(want, fmt.Sprint(e)) }); err != nil || len(want) != 60 {
				t.Fatalf("git lists %d entries: %v", len(want), err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("version %s with %s (-git +parsed):\n%s", version, algorithm, diff)
			}
		}
	}
}

func TestIndexParserSurvivesDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, version := range []string{"3", "4"} {
		data, err := os.ReadFile(filepath.Join(randomIndex(t, random, "sha1", version).GitDir, "index"))
		if err != nil {
			t.Fatal(err)
		}
		for range 2000 {
			damaged := slices.Clone(data[:1+random.IntN(len(data))])
			damaged[random.IntN(min(len(damaged), 2000))] = byte(random.Uint32())
			visits := 0
			if parseIndex(damaged, 20, func(indexEntry) { visits++ }) && visits < 60 {
				t.Fatalf("version %s: took %d of 60 entries for the whole index", version, visits)
			}
		}
	}
}

func TestOnlyAnUntouchedFileGetsTheIndexsBlob(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux's stat data is compared")
	}
	repo, past := gittest.New(t), time.Now().Add(-time.Hour)
	write := func(name, text string, at time.Time) {
		repo.Write(name, text)
		if err := os.Chtimes(filepath.Join(repo.Dir, name), at, at); err != nil {
			t.Fatal(err)
		}
	}
	write("same.ts", "one", past)
	write("edited.ts", "one", past)
	write("racy.ts", "one", time.Now().Add(time.Hour))
	repo.Commit("Start")
	if err := os.Rename(filepath.Join(repo.Dir, "edited.ts"), filepath.Join(repo.Dir, "untracked.ts")); err != nil {
		t.Fatal(err)
	}
	write("edited.ts", "two", past) // with the size and time that git saw
	r, err := Open(repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for name, want := range map[string]string{"same.ts": r.HashBlob([]byte("one")), "edited.ts": "", "racy.ts": "", "untracked.ts": ""} {
		if got, _ := r.Glance(r.TrackedFiles(), name); got != want {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
}
