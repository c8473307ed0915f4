package gitrepo_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/gittest"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

func open(t testing.TB, dir string) *gitrepo.Repo {
	t.Helper()
	r, err := gitrepo.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// must panics on an error, so that it can wrap a call.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func errOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err, target error) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Errorf("error = %v, want %v", err, target)
	}
}

// oddPaths is sorted. Each file holds its own path and a newline.
func oddPaths() []string {
	return []string{
		"--flag.ts", ":colon.ts", "docs/guide.md", "src/*.ts", "src/[id].ts", "src/a b.ts",
		"src/cart.ts", "src/i.ts", "src/line\nbreak.ts", "src/日本é.ts",
	}
}

func seed(g *gittest.Repo) *gittest.Repo {
	g.Write("src/cart.ts", "old\n")
	g.Commit("first")
	for _, path := range oddPaths() {
		g.Write(path, path+"\n")
	}
	check(os.Symlink("src/cart.ts", filepath.Join(g.Dir, "link.ts")))
	g.Commit("second")
	return g
}

type maker func(*testing.T) *gittest.Repo

func cloned(args ...string) maker {
	return func(t *testing.T) *gittest.Repo { return seed(gittest.New(t)).Clone(args...) }
}

func (m maker) then(args ...string) maker {
	return func(t *testing.T) *gittest.Repo {
		g := m(t)
		g.Git(args...)
		return g
	}
}

func (m maker) worktree() maker {
	return func(t *testing.T) *gittest.Repo {
		dir := filepath.Join(t.TempDir(), "wt é [1]")
		m(t).Git("worktree", "add", "-q", "-b", "fix/one", dir)
		return gittest.At(t, dir)
	}
}

func fresh(t *testing.T) *gittest.Repo { return seed(gittest.New(t)) }

func submodule(t *testing.T) *gittest.Repo {
	parent := gittest.New(t)
	parent.Git("submodule", "add", "-q", fresh(t).Dir, "lib")
	return gittest.At(t, filepath.Join(parent.Dir, "lib"))
}

func skipHash(t *testing.T) *gittest.Repo {
	g := fresh(t)
	index := must(os.ReadFile(filepath.Join(g.Dir, ".git/index")))
	clear(index[len(index)-20:])
	g.Write(".git/index", string(index))
	return g
}

type cloneKind struct {
	make     maker
	needsGit bool // to find HEAD
	sparse   bool // docs is left out
	split    bool
}

func cloneKinds() map[string]cloneKind {
	return map[string]cloneKind{
		"loose objects":    {make: fresh},
		"packed":           {make: cloned().then("pack-refs", "--all")},
		"detached":         {make: cloned().then("checkout", "-q", "--detach")},
		"worktree":         {make: cloned().worktree()},
		"worktree of bare": {make: cloned("--bare").worktree()},
		"submodule":        {make: submodule},
		"shallow":          {make: cloned("--depth=1")},
		"blobless":         {make: cloned("--filter=blob:none")},
		"treeless":         {make: cloned("--filter=tree:0")},
		"shared":           {make: cloned("--shared")},
		"autocrlf":         {make: cloned("-c", "core.autocrlf=true")},
		"index v4":         {make: cloned().then("update-index", "--index-version=4")},
		"index unhashed":   {make: skipHash},
		"split index":      {make: cloned().then("update-index", "--split-index"), split: true},
		"sparse":           {make: cloned().then("sparse-checkout", "set", "src"), sparse: true},
		"sparse index":     {make: cloned().then("sparse-checkout", "set", "--sparse-index", "src"), sparse: true},
		"maintained":       {make: maker(fresh).then("maintenance", "run", "--task=loose-objects").then("prune-packed")},
		"separate git dir": {make: func(t *testing.T) *gittest.Repo {
			return seed(gittest.Init(t, "--separate-git-dir", filepath.Join(t.TempDir(), "store")))
		}},
		"sha256": {needsGit: true, make: func(t *testing.T) *gittest.Repo {
			return seed(gittest.Init(t, "--object-format=sha256"))
		}},
	}
}

func TestEveryKindOfCloneReadsAsGitReadsIt(t *testing.T) {
	for name, kind := range cloneKinds() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := kind.make(t)
			r := open(t, filepath.Join(g.Dir, "src"))
			before := snapshot(r.CommonDir)
			checkLayout(t, g, r)
			checkObjects(t, g, r)
			checkIndex(t, r, kind)
			checkEdits(t, g, r)
			equal(t, "files of the git directory", snapshot(r.CommonDir), before)
		})
	}
}

func snapshot(dir string) map[string]int64 {
	times := map[string]int64{}
	check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		times[path] = must(entry.Info()).ModTime().UnixNano()
		// Any git that reads a split or sparse index touches what it rests on.
		if strings.HasPrefix(entry.Name(), "sharedindex.") || filepath.Ext(path) == ".pack" {
			times[path] = 0
		}
		return nil
	}))
	return times
}

func checkLayout(t *testing.T, g *gittest.Repo, r *gitrepo.Repo) {
	equal(t, "folders", []string{r.Root, r.GitDir, r.CommonDir},
		strings.Split(g.Git("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"), "\n"))
	head := gitrepo.Head{Commit: g.Git("rev-parse", "HEAD"), Branch: g.Git("branch", "--show-current")}
	equal(t, "Head", must(r.Head()), head)
	equal(t, "DefaultCommit", must(r.DefaultCommit(t.Context())), head.Commit)
	equal(t, "Resolve", must(r.Resolve(t.Context(), head.Commit[:10])), head.Commit)
	equal(t, "HooksDir", must(r.HooksDir(t.Context())), filepath.Join(r.CommonDir, "hooks"))
	origin, _ := g.Try("remote", "get-url", "origin")
	equal(t, "Origin", must(r.Origin(t.Context())), origin)
}

func checkObjects(t *testing.T, g *gittest.Repo, r *gitrepo.Repo) {
	ctx, head := t.Context(), must(r.Head()).Commit
	var paths []string
	for _, e := range must(r.Tree(ctx, head)) {
		paths = append(paths, e.Path)
		content := must(r.Blob(ctx, e.Blob, 100))
		equal(t, "Blob", string(content), e.Path+"\n")
		equal(t, "HashBlob", r.HashBlob(content), e.Blob)
		equal(t, "Lookup", must(r.Lookup(ctx, head, e.Path)), e.Blob)
	}
	equal(t, "Tree", paths, oddPaths())
	for _, path := range []string{"link.ts", "src", "src/cart.ts/x", "nothing", "", "src/", "../x"} {
		wantError(t, errOf(r.Lookup(ctx, head, path)), gitrepo.ErrMissing)
	}
	wantError(t, errOf(r.Blob(ctx, r.HashBlob([]byte("absent")), 0)), gitrepo.ErrMissing)
	equal(t, "CommitTime", must(r.CommitTime(ctx, head)).Format("2006-01-02 15:04:05 -0700"), g.Git("log", "-1", "--format=%ci"))
}

func checkIndex(t *testing.T, r *gitrepo.Repo, kind cloneKind) {
	present, unavailable := oddPaths(), map[string]string{}
	if kind.sparse {
		present = slices.DeleteFunc(present, func(path string) bool { return path == "docs/guide.md" })
		unavailable["docs/guide.md"] = "outside the sparse checkout"
	}
	equal(t, "Unavailable", must(r.Unavailable(t.Context())), unavailable)
	tracked := r.TrackedFiles()
	for _, path := range append(oddPaths(), "nothing", "src", "docs/") {
		equal(t, "TrackedFiles has "+path, tracked.Has(path), slices.Contains(present, path) && !kind.split)
	}
	for _, path := range present {
		equal(t, "ReadTracked", must(r.ReadTracked(path, 100)), must(r.ReadFile(path, 100)))
		equal(t, "ReadFile", strings.ReplaceAll(string(must(r.ReadFile(path, 100))), "\r", ""), path+"\n")
	}
}

func checkEdits(t *testing.T, g *gittest.Repo, r *gitrepo.Repo) {
	ctx := t.Context()
	equal(t, "clean Status", must(r.Status(ctx)), nil)
	g.Write("src/[id].ts", "edited\n")
	g.Write("src/i.ts", "also changed\n")
	g.Write("src/new/deep/é.ts", "new\n")
	g.Write("src/.gitignore", "*.log\ncart.ts\n")
	g.Write("src/x.log", "")
	g.Remove("--flag.ts")
	equal(t, "Status", must(r.Status(ctx)), []string{"--flag.ts", "src/.gitignore", "src/[id].ts", "src/i.ts", "src/new/deep/é.ts"})
	equal(t, "Ignored", must(r.Ignored(ctx, "src/x.log", "src/cart.ts", "src/new/deep/é.ts")), map[string]bool{"src/x.log": true})
}

func TestOrdinaryClonesFindTheirCommitsWithNoProcess(t *testing.T) {
	for name, kind := range cloneKinds() {
		if kind.needsGit {
			continue
		}
		t.Run(name, func(t *testing.T) {
			g := kind.make(t)
			want := g.Git("rev-parse", "HEAD")
			t.Setenv("PATH", "")
			r := open(t, g.Dir)
			equal(t, "Head", must(r.Head()).Commit, want)
			equal(t, "DefaultCommit", must(r.DefaultCommit(t.Context())), want)
		})
	}
}
