package gitrepo_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/memo/memo/internal/gittest"
)

func TestStatusListsStagedChangesWhateverTheSettings(t *testing.T) {
	globalConfig(t, "[status]\nshowUntrackedFiles = no\nbranch = true\nrenames = copies\n")
	g := fresh(t)
	g.Git("mv", "src/cart.ts", "src/basket.ts")
	g.Git("rm", "-q", "--cached", "src/i.ts")
	g.Write("new/a.ts", "")
	g.Git("init", "-q", "nested")
	g.Write("nested/b.ts", "")
	g.Write(".git/index.lock", "")
	equal(t, "Status", must(open(t, g.Dir).Status(t.Context())), []string{"new/a.ts", "src/basket.ts", "src/cart.ts", "src/i.ts"})
}

func TestAFolderCanBeLeftOut(t *testing.T) {
	g := fresh(t)
	g.Write("src2/a.ts", "")
	g.Git("add", "src2")
	g.Write("src/cart.ts", "changed")
	r := open(t, g.Dir)
	equal(t, "Status", must(r.Status(t.Context(), "src")), []string{"src2/a.ts"})
	tracked := r.TrackedFiles("src")
	equal(t, "TrackedFiles has", []bool{tracked.Has("src/cart.ts"), tracked.Has("src2/a.ts")}, []bool{false, true})
}

func TestConflictsAreChangedUnavailableAndNotTracked(t *testing.T) {
	for _, indexOption := range []string{"--index-version=2", "--index-version=4", "--split-index"} {
		g := fresh(t)
		g.Git("switch", "-qc", "side")
		g.Write("both.ts", "side")
		g.Write("src/cart.ts", "side")
		g.Remove("src/i.ts")
		g.Commit("side")
		g.Git("switch", "-q", "main")
		want := []string{"both.ts", "src/cart.ts", "src/i.ts"}
		reasons := map[string]string{}
		for _, path := range want {
			g.Write(path, "main")
			reasons[path] = "in conflict"
		}
		g.Commit("main")
		g.Git("update-index", indexOption)
		wantMessage(t, errOf(g.Try("merge", "side")), "CONFLICT")

		r := open(t, g.Dir)
		equal(t, "Status", must(r.Status(t.Context())), want)
		equal(t, "Unavailable", must(r.Unavailable(t.Context())), reasons)
		equal(t, "TrackedFiles has one", slices.ContainsFunc(want, r.TrackedFiles().Has), false)
	}
}

func TestEditsThatGitWasToldToOverlookAreChanges(t *testing.T) {
	for _, flag := range []string{"--assume-unchanged", "--skip-worktree"} {
		for _, indexOption := range []string{"--no-split-index", "--split-index"} {
			g := fresh(t).Clone("-c", "core.autocrlf=true")
			g.Git("update-index", indexOption, flag, "src/cart.ts", "src/i.ts", "link.ts")
			g.Write("src/cart.ts", "edited")
			r := open(t, g.Dir)
			equal(t, "Changed", must(r.Status(t.Context())), []string{"src/cart.ts"})
			equal(t, "Unavailable", must(r.Unavailable(t.Context())), nil)
		}
	}
}

func TestIgnoredAppliesEveryRuleToLiteralPathsInOneProcess(t *testing.T) {
	g := fresh(t)
	g.Git("submodule", "add", "-q", fresh(t).Dir, "lib")
	g.Write("tracked.log", "")
	g.Commit("more")
	g.Write(".gitignore", "*.log\n!keep.log\nbuild/\n")
	g.Write(".git/info/exclude", ".env\n")
	g.Write(".git/global", "*.tmp\n")
	globalConfig(t, "[core]\nexcludesFile = "+filepath.Join(g.Dir, ".git/global")+"\n")
	check(os.Symlink("src", filepath.Join(g.Dir, "linked")))

	paths := []string{"tracked.log", "keep.log", "new.ts", "lib/x.ts", "linked/a.log", "../a.log", "/a.log", "", "a\x00.log"}
	want := map[string]bool{}
	for _, path := range []string{"a.log", "./a.log", "*.log", "[t]racked.log", ":(top)a.log", "-v.log", "é\n.log", "build/x/y.ts", "src/.env", "a.tmp"} {
		paths, want[path] = append(paths, path), true
	}
	r, started := open(t, g.Dir), countGits(t)
	equal(t, "Ignored", must(r.Ignored(t.Context(), paths...)), want)
	equal(t, "Ignored of a tracked file", must(r.Ignored(t.Context(), "tracked.log")), nil)
	equal(t, "processes", started(), 1)
	equal(t, "Ignored of an untracked file", must(r.Ignored(t.Context(), "new.ts")), nil)
}

func TestFilesFoldedIntoASparseIndexAreStillTracked(t *testing.T) {
	g := gittest.New(t)
	g.Write("far/deep/a.log", "a")
	g.Write("far/b.ts", "b")
	g.Commit("first")
	g.Write(".git/info/exclude", "*.log\n")
	g.Git("sparse-checkout", "set", "--sparse-index", "near")
	ctx, r := t.Context(), open(t, g.Dir)
	equal(t, "Ignored", must(r.Ignored(ctx, "far/deep/a.log", "far/new.log")), map[string]bool{"far/new.log": true})

	g.Write("far/b.ts", "written back")
	equal(t, "Changed", must(r.Status(ctx)), []string{"far/b.ts"})
	equal(t, "Unavailable", must(r.Unavailable(ctx)), map[string]string{"far/deep/a.log": "outside the sparse checkout"})
}
