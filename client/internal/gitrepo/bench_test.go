//go:build unix

package gitrepo_test

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"

	"github.com/memo/memo/client/internal/gitrepo"
)

// BenchmarkColdRead measures each read, from Open to Close, beside go-git or git
// doing the same. It reads the clone that BENCH_REPO names, else this one.
func BenchmarkColdRead(b *testing.B) {
	ctx, repo := b.Context(), open(b, cmp.Or(os.Getenv("BENCH_REPO"), "."))
	head := must(repo.Head()).Commit
	entries := must(repo.Tree(ctx, head))
	var cited []string
	for i := range 200 {
		cited = append(cited, entries[i*len(entries)/200].Path)
	}
	check(repo.Close())

	ours := func(name string, read func(*gitrepo.Repo)) {
		measure(b, name+"/gitrepo", func() {
			r := must(gitrepo.Open(repo.Root))
			read(r)
			check(r.Close())
		})
	}
	goGit := func(name string, read func(*filesystem.Storage, *object.Commit)) {
		measure(b, name+"/go-git", func() {
			s := filesystem.NewStorageWithOptions(osfs.New(repo.CommonDir), cache.NewObjectLRUDefault(), filesystem.Options{KeepDescriptors: true})
			read(s, must(object.GetCommit(s, plumbing.NewHash(head))))
			check(s.Close())
		})
	}

	ours("Head", func(r *gitrepo.Repo) { must(r.Head()); must(r.DefaultCommit(ctx)) })
	ours("CommitTime", func(r *gitrepo.Repo) { must(r.CommitTime(ctx, head)) })
	goGit("CommitTime", func(*filesystem.Storage, *object.Commit) {})
	ours("Tree", func(r *gitrepo.Repo) { must(r.Tree(ctx, head)) })
	goGit("Tree", func(_ *filesystem.Storage, c *object.Commit) {
		walker := object.NewTreeWalker(must(c.Tree()), true, nil)
		for err := error(nil); err == nil; {
			_, _, err = walker.Next()
		}
	})
	ours("Lookup200", func(r *gitrepo.Repo) {
		for _, path := range cited {
			must(r.Lookup(ctx, head, path))
		}
	})
	goGit("Lookup200", func(_ *filesystem.Storage, c *object.Commit) {
		tree := must(c.Tree())
		for _, path := range cited {
			must(tree.FindEntry(path))
		}
	})
	ours("AllBlobs", func(r *gitrepo.Repo) {
		for _, e := range entries {
			must(r.Blob(ctx, e.Blob, 0))
		}
	})
	goGit("AllBlobs", func(s *filesystem.Storage, _ *object.Commit) {
		for _, e := range entries {
			blob := must(object.GetBlob(s, plumbing.NewHash(e.Blob)))
			must(io.ReadFull(must(blob.Reader()), make([]byte, blob.Size)))
		}
	})
	ours("ReadFile200", func(r *gitrepo.Repo) {
		for _, path := range cited {
			must(r.ReadFile(path, 0))
		}
	})
	ours("Tracked200", func(r *gitrepo.Repo) {
		tracked := r.TrackedFiles()
		for _, path := range cited {
			tracked.Has(path)
		}
	})
	measure(b, "Tracked200/go-git", func() { must(filesystem.NewStorage(osfs.New(repo.GitDir), nil).Index()) })
	ours("Status", func(r *gitrepo.Repo) { must(r.Status(ctx)) })
	measure(b, "Status/git", func() {
		check(exec.Command("git", "-C", repo.Root, "--no-optional-locks", "status", "--porcelain").Run())
	})
}

func measure(b *testing.B, name string, run func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		start := cpuTime()
		for b.Loop() {
			run()
		}
		b.ReportMetric((cpuTime()-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
	})
}

// cpuTime counts this process and its finished children.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		check(syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
