package gitrepo_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/gittest"
)

func TestResolveTakesRevisionsAndNeverOptions(t *testing.T) {
	g := gittest.New(t)
	g.Write("a.ts", "a")
	first := g.Commit("first")
	g.Git("tag", "-am", "release", "v1")
	second := g.Commit("second")
	r := open(t, g.Dir)
	for rev, want := range map[string]string{"main": second, "HEAD~1": first, "v1": first, ":/first": first, strings.ToUpper(first): first} {
		equal(t, rev, must(r.Resolve(t.Context(), rev)), want)
	}
	for _, rev := range []string{
		"", "nope", "--all", "--git-dir", "-h", "^HEAD", "v1..main", "HEAD~9", "HEAD:a.ts", "a.ts",
		"@{u}", "HEAD@{99}", "HEAD\nHEAD", "HEAD\x00", strings.Repeat("a", 40),
	} {
		wantError(t, errOf(r.Resolve(t.Context(), rev)), gitrepo.ErrMissing)
		wantError(t, errOf(r.Diff(t.Context(), rev, second)), gitrepo.ErrMissing)
	}
}

func TestAncestryIsUnknownOnlyInAShallowClone(t *testing.T) {
	g := gittest.New(t)
	root, base := g.Commit("root"), g.Commit("base")
	g.Git("switch", "-qc", "side")
	side := g.Commit("side")
	g.Git("switch", "-q", "main")
	middle, tip := g.Commit("middle"), g.Commit("tip")
	shallowClone := g.Clone("--depth=2", "--no-single-branch")
	ctx, full, shallow := t.Context(), open(t, g.Dir), open(t, g.Clone("--depth=2").Dir)

	const yes, no, unknown = gitrepo.Ancestor, gitrepo.NotAncestor, gitrepo.UnknownAncestry
	for _, c := range []struct {
		name, ancestor string
		full, shallow  gitrepo.Ancestry
	}{
		{"itself", tip, yes, yes},
		{"parent", middle, yes, yes},
		{"beyond the depth", root, yes, unknown},
		{"other branch", side, no, unknown},
		{"absent", strings.Repeat("a", 40), no, unknown},
	} {
		equal(t, c.name, full.IsAncestor(ctx, c.ancestor, tip), c.full)
		equal(t, c.name+", shallow", shallow.IsAncestor(ctx, c.ancestor, tip), c.shallow)
	}
	equal(t, "descendant", full.IsAncestor(ctx, tip, middle), no)
	equal(t, "MergeBase", must(full.MergeBase(ctx, side, tip)), base)

	cut := open(t, shallowClone.Dir)
	equal(t, "present but cut off", cut.IsAncestor(ctx, base, tip), unknown)
	wantError(t, errOf(cut.MergeBase(ctx, side, tip)), gitrepo.ErrMissing)
	wantMessage(t, errOf(cut.MergeBase(ctx, side, tip)), "--unshallow")
	shallowClone.Git("fetch", "-q", "--unshallow")
	equal(t, "once deepened", cut.IsAncestor(ctx, base, tip), yes)
}

func TestDiffListsBothSidesOfARename(t *testing.T) {
	g := fresh(t)
	from := g.Git("rev-parse", "HEAD")
	g.Git("mv", "src/日本é.ts", "docs/moved.ts")
	g.Write("src/line\nbreak.ts", "edited")
	to, r := g.Commit("move"), open(t, g.Dir)
	equal(t, "Diff", must(r.Diff(t.Context(), from, to)), []string{"docs/moved.ts", "src/line\nbreak.ts", "src/日本é.ts"})
	equal(t, "Diff with itself", must(r.Diff(t.Context(), to, to)), nil)
}

func TestCommitsListsTheCommitsThatChangedAFile(t *testing.T) {
	globalConfig(t, "[log]\nfollow = true\n[color]\nui = always\n")
	g := gittest.New(t)
	ctx, r := t.Context(), open(t, g.Dir)
	var want []string
	for _, content := range []string{"one", "two", "", "three"} {
		if content == "" {
			g.Remove("[id].ts")
		} else {
			g.Write("[id].ts", content)
		}
		want = slices.Insert(want, 0, g.Commit("the file"))
		g.Write("i.ts", content)
		g.Commit("another file")
	}
	file := []string{"[id].ts"}
	equal(t, "all", must(r.Commits(ctx, "HEAD", file, "", 0)), want)
	equal(t, "limited", must(r.Commits(ctx, "HEAD", file, "", 1)), want[:1])
	equal(t, "between", must(r.Commits(ctx, want[1], file, want[3], 9)), want[1:3])
	equal(t, "of either", len(must(r.Commits(ctx, "HEAD", []string{"[id].ts", "i.ts"}, "", 0))), 2*len(want))
	equal(t, "never there", must(r.Commits(ctx, "HEAD", []string{"nothing"}, "", 0)), nil)
	wantError(t, errOf(r.Commits(ctx, "HEAD", file, strings.Repeat("a", 40), 0)), gitrepo.ErrMissing)
	wantError(t, errOf(r.Commits(ctx, "HEAD", []string{"../x"}, "", 0)), gitrepo.ErrRefused)
}
