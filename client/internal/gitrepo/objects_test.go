package gitrepo_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/gittest"
)

func TestBlobObeysItsLimitAndReadsOn(t *testing.T) {
	g := gittest.New(t)
	sizes := []int{0, 2, 100 << 10, 2 << 20}
	for _, size := range sizes {
		g.Write(fmt.Sprint(size), strings.Repeat("\n", size))
	}
	ctx, commit, r := t.Context(), g.Commit("sizes"), open(t, g.Dir)
	for _, size := range sizes {
		blob := must(r.Lookup(ctx, commit, fmt.Sprint(size)))
		if size > 0 {
			wantError(t, errOf(r.Blob(ctx, blob, int64(size-1))), gitrepo.ErrTooLarge)
		}
		equal(t, "size", len(must(r.Blob(ctx, blob, int64(size)))), size)
	}
	for _, id := range []string{commit, "", "HEAD:2", commit + "\n" + commit} {
		wantError(t, errOf(r.Blob(ctx, id, 0)), gitrepo.ErrMissing)
	}
}

func TestASmallCloneLooksUpFilesWithNoProcess(t *testing.T) {
	for _, g := range []*gittest.Repo{fresh(t), fresh(t).Clone()} {
		r, started := open(t, g.Dir), countGits(t)
		equal(t, "Lookup", must(r.Lookup(t.Context(), must(r.Head()).Commit, "src/i.ts")), r.HashBlob([]byte("src/i.ts\n")))
		equal(t, "processes", started(), 0)
	}
}

func TestObjectsMadeAfterOpenAreSeen(t *testing.T) {
	g := fresh(t).Clone()
	r := open(t, g.Dir)
	blob := r.HashBlob([]byte("later"))
	wantError(t, errOf(r.Blob(t.Context(), blob, 0)), gitrepo.ErrMissing)
	wantError(t, errOf(r.Lookup(t.Context(), "HEAD", "later.ts")), gitrepo.ErrMissing)
	g.Write("later.ts", "later")
	commit := g.Commit("later")
	g.Git("gc", "-q", "--prune=now")
	equal(t, "Lookup", must(r.Lookup(t.Context(), commit, "later.ts")), blob)
	equal(t, "Blob", string(must(r.Blob(t.Context(), blob, 0))), "later")
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	source := gittest.New(t)
	for i := range 30 {
		source.Write(fmt.Sprintf("far/%d.ts", i), fmt.Sprint(i))
	}
	source.Write("near.ts", "old")
	first := source.Commit("first")
	source.Write("near.ts", "new")
	head := source.Commit("second")
	g := source.Clone("--filter=blob:none", "--sparse")
	unfetched := source.Commit("third")
	ctx, r := t.Context(), open(t, g.Dir)
	before := snapshot(r.CommonDir)

	entries := must(r.Tree(ctx, head))
	equal(t, "files", len(entries), 31)
	started := countGits(t)
	for _, e := range entries[:30] {
		wantError(t, errOf(r.Blob(ctx, e.Blob, 0)), gitrepo.ErrMissing)
	}
	equal(t, "Blob", string(must(r.Blob(ctx, entries[30].Blob, 0))), "new")
	if n := started(); n > 3 { // one that exits, one that lists the rest, one that reads
		t.Errorf("%d processes for 30 absent blobs", n)
	}

	history := must(r.Commits(ctx, head, []string{"near.ts"}, "", 0))
	wantError(t, errOf(r.Blob(ctx, must(r.Lookup(ctx, history[1], "near.ts")), 0)), gitrepo.ErrMissing)
	equal(t, "Diff", must(r.Diff(ctx, first, head)), []string{"near.ts"})
	equal(t, "IsAncestor", r.IsAncestor(ctx, unfetched, head), gitrepo.NotAncestor)
	equal(t, "files of the git directory", snapshot(r.CommonDir), before)

	treeless := open(t, source.Clone("--filter=tree:0").Dir)
	wantError(t, errOf(treeless.Tree(ctx, first)), gitrepo.ErrMissing)
	wantError(t, errOf(treeless.Commits(ctx, head, []string{"near.ts"}, "", 0)), gitrepo.ErrMissing)
}

func TestAGitThatCannotBeToldNotToFetchStillFetchesNothing(t *testing.T) {
	g := fresh(t).Clone("--filter=blob:none")
	wrapGit(t, "unset GIT_NO_LAZY_FETCH")
	r := open(t, g.Dir)
	wantError(t, errOf(r.Blob(t.Context(), r.HashBlob([]byte("old\n")), 0)), gitrepo.ErrMissing)
}

func TestConcurrentReadsSurviveCancellationAndClose(t *testing.T) {
	r := open(t, fresh(t).Dir)
	head := must(r.Head()).Commit
	entries := must(r.Tree(t.Context(), head))
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for i, e := range entries {
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i*worker)*20*time.Microsecond)
				if err := errOf(r.Blob(ctx, e.Blob, 0)); err != nil {
					wantError(t, err, context.DeadlineExceeded)
				}
				cancel()
				blob := must(r.Lookup(t.Context(), head, e.Path))
				equal(t, "Blob", string(must(r.Blob(t.Context(), blob, 0))), e.Path+"\n")
			}
			check(r.Close())
		})
	}
	group.Wait()
}

func TestCancellationEndsAStuckGit(t *testing.T) {
	r := open(t, fresh(t).Dir)
	wrapGit(t, "exec sleep 600")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantError(t, errOf(r.Blob(ctx, r.HashBlob(nil), 0)), context.DeadlineExceeded)
	wantError(t, errOf(r.Status(ctx)), context.DeadlineExceeded)
	equal(t, "IsAncestor", r.IsAncestor(ctx, "HEAD", "HEAD"), gitrepo.UnknownAncestry)
}
