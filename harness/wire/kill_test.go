package wire_test

import (
	"path/filepath"
	"testing"

	"github.com/memo/memo/harness/wire"
)

// killed applies a plan as far as a kill after n changes would let it get, and
// reports whether any were left.
func (r *repo) killed(plan *wire.Plan, n int) bool {
	if n >= len(plan.Changes) {
		return false
	}
	r.ok(plan.ApplyFirst(n))
	for _, dir := range []string{r.Root, r.CommonDir} {
		r.write(filepath.Join(dir, ".CLAUDE.md.tmp123"), "half")
	}
	return true
}

func TestTheNextRunFinishesOneThatWasKilled(t *testing.T) {
	o := wire.Options{Harnesses: []string{"claude"}, GitHooks: true}
	for _, second := range []string{"init", "uninit"} {
		for _, first := range []string{"init", "uninit"} {
			t.Run(first+" then "+second, func(t *testing.T) {
				t.Parallel()
				r := newRepo(t, map[string]string{"CLAUDE.md": "ours\n"})
				r.script(".git/hooks/post-commit", "#!/usr/bin/env python3\nprint(sys.argv[0])\n")
				bare := r.snapshot()
				r.install(o)
				wired := r.snapshot()
				r.uninstall()
				for n := 0; !t.Failed(); n++ {
					plan := must(wire.Install(r.Clone, o))
					if first == "uninit" {
						r.ok(plan.Apply())
						plan = must(wire.Uninstall(r.Clone))
					}
					if !r.killed(plan, n) {
						r.equal(true, n > 5)
						break
					}
					t.Log("killed before", plan.Changes[n].Path)
					if second == "init" {
						r.install(o)
						r.equal(wired, r.snapshot())
					}
					r.uninstall()
					r.equal(bare, r.snapshot())
					r.equal("", r.read(".git/.CLAUDE.md.tmp123"))
				}
			})
		}
	}
}
