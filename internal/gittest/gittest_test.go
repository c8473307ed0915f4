package gittest_test

import (
	"testing"

	"github.com/memo/memo/internal/gittest"
)

func TestCommitsIgnoreTheMachineAndRiseInTime(t *testing.T) {
	t.Setenv("GIT_DIR", t.TempDir())
	r := gittest.New(t)
	r.Write("src/a.ts", "a")
	r.Commit("first")
	clone := r.Clone()
	clone.Remove("src/a.ts")
	clone.Commit("second")

	if got := clone.Git("log", "--format=%s", "main"); got != "second\nfirst" {
		t.Errorf("log = %q", got)
	}
	first, second := r.Git("log", "-1", "--format=%ct"), clone.Git("log", "-1", "--format=%ct")
	if second <= first {
		t.Errorf("second commit at %s, first at %s", second, first)
	}
	if got := clone.Clone("--depth=1").Git("rev-list", "--count", "HEAD"); got != "1" {
		t.Errorf("shallow clone has %s commits", got)
	}
}
