package wire_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/harness/wire"
)

func (r *repo) syncs() int {
	return strings.Count(r.read(filepath.Join(r.Home, "calls")), "sync --quiet")
}

func (r *repo) awaitSyncs(n int) {
	r.Helper()
	for deadline := time.Now().Add(20 * time.Second); r.syncs() < n && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	r.equal(n, r.syncs())
}

func withHooks() wire.Options { return wire.Options{GitHooks: true} }

func TestSyncAfterCommitCheckoutAndMerge(t *testing.T) {
	bothWays(t, withHooks(), func(r *repo) { r.commit() }, func(r *repo) {
		r.git("checkout", "-q", "-b", "topic")
		r.awaitSyncs(1)
		r.git("commit", "-q", "--allow-empty", "-m", "x")
		r.awaitSyncs(2)
		r.git("checkout", "-q", "main")
		r.git("merge", "-q", "topic")
		r.awaitSyncs(4)
	})
}

func TestRefusingHookStillRefuses(t *testing.T) {
	bothWays(t, withHooks(), func(r *repo) { r.script(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n") }, func(r *repo) {
		if _, err := r.tryGit("commit", "--allow-empty", "-m", "x"); err == nil {
			r.Error("the commit went through")
		}
		r.equal(1, strings.Count(r.read(".git/hooks/post-commit"), "sync --quiet"))
	})
}

func TestExistingHookRunsAsBefore(t *testing.T) {
	const hook = ".git/hooks/post-checkout"
	awk := must(exec.LookPath("awk")) // which git's own scripts need
	for name, setUp := range map[string]func(*repo){
		"early exit": func(r *repo) { r.script(hook, "#!/bin/sh -eu\necho \"ours $3\"\nexit 3") },
		"no shebang": func(r *repo) { r.script(hook, "echo \"ours $3\"; exit 3\n") },
		"not shell":  func(r *repo) { r.script(hook, "#!"+awk+" -f\nBEGIN { print \"ours\", ARGV[3]; exit 3 }\n") },
		"turned off": func(r *repo) { r.write(hook, "#!/bin/sh\necho ours\n") },
		"dispatcher": func(r *repo) {
			r.script("scripts/all", "#!/bin/sh\necho \"ours $(basename \"$0\")\"\n")
			r.link(hook, "../../scripts/all")
		},
		"sibling": func(r *repo) {
			r.write(".git/hooks/lib", "echo ours\n")
			r.script(hook, ". \"$(dirname \"$0\")/lib\"\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			checkout := func(r *repo) []any {
				out, err := r.tryGit("-c", "advice.ignoredHook=false", "checkout", "-q", "main")
				return []any{out, err == nil}
			}
			plain := newRepo(t, nil)
			plain.commit()
			setUp(plain)
			want := checkout(plain)
			plain.equal(name != "turned off", strings.HasPrefix(want[0].(string), "ours"))
			bothWays(t, withHooks(), func(r *repo) { r.commit(); setUp(r) }, func(r *repo) {
				r.equal(want, checkout(r))
				r.awaitSyncs(1)
			})
		})
	}
}

func TestHooksPathInTheWorkTree(t *testing.T) {
	bothWays(t, withHooks(), func(r *repo) {
		r.git("config", "core.hooksPath", ".githooks")
		r.HooksDir = r.path(".githooks")
	}, func(r *repo) {
		r.commit()
		r.awaitSyncs(1)
		r.git("update-ref", "-d", "HEAD")
	})
}

func TestSharedHooksPathSyncsOnlyWiredClones(t *testing.T) {
	r, other := newRepo(t, nil), newRepo(t, nil)
	for _, clone := range []*repo{r, other} {
		clone.HooksDir = filepath.Join(r.Home, "hooks")
		clone.git("config", "core.hooksPath", clone.HooksDir)
	}
	r.install(withHooks())
	other.commit()
	r.commit()
	r.awaitSyncs(1)
	other.install(withHooks())
	r.uninstall()
	other.commit()
	other.awaitSyncs(1)
	other.uninstall()
	r.equal("", r.read(filepath.Join(r.HooksDir, "post-commit")))
}

func TestCommittedHooksStayForATeammate(t *testing.T) {
	r := newRepo(t, nil)
	r.HooksDir = r.path(".githooks")
	r.script(".githooks/post-merge", "#!/usr/bin/env python3\n")
	r.install(withHooks())
	r.commit()
	for _, o := range []wire.Options{{}, withHooks()} {
		mate := newRepo(t, nil)
		mate.git("pull", "-q", r.Root, "main")
		mate.HooksDir = mate.path(".githooks")
		mate.install(o)
		mate.equal("", mate.git("status", "--porcelain"))
		mate.uninstall()
		mate.equal("", mate.git("status", "--porcelain"))
	}
}
