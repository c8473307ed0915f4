package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// corpus is a throwaway clone of a package's releases.
type corpus struct {
	*sandbox.Box
	name string // in the cache
}

// changedFiles is the whole-file rule: the files that differ from revision's.
func (c *corpus) changedFiles(revision string) map[string]bool {
	changed := map[string]bool{}
	for path := range strings.SplitSeq(c.Git("diff", "--name-only", "--no-renames", "-z", revision), "\x00") {
		changed[path] = true
	}
	return changed
}

// edit checks out a release and lets a script change its files. The change and
// the script's output are kept under name, since scripts take most of the time.
func (c *corpus) edit(release, name string, script ...string) string {
	kept := c.name + "." + release + "." + name
	patch := filepath.Join(setup.Cache, kept+".patch")
	out := setup.CachedText(kept+".out", func() string {
		setup.NodeModules()
		c.CheckOut(release)
		out := setup.Tool("node", script...)
		c.Git("add", "-A")
		c.Git("diff", "--cached", "--binary", "--no-renames", "--output="+patch)
		return out
	})
	c.CheckOut(release)
	c.Git("apply", "--whitespace=nowarn", patch)
	return out
}

// truth checks out a release, and asks the oracle about it.
func (c *corpus) truth(release string) truth {
	c.CheckOut(release)
	rows := setup.CachedText(c.name+"."+release+".uses.jsonl", func() string {
		setup.NodeModules()
		return setup.Tool("node", "bench/graph/oracle.mjs", c.Repo, "--uses")
	})
	symbols := truth{}
	for _, s := range must.Lines[symbol](rows) {
		if strings.Contains(s.Name, ".#") {
			s.Nameless += "#" // making a private member public is more than a rename
		}
		symbols[s.id()] = s
	}
	return symbols
}

// note starts a new workspace with a note on each symbol, and returns their items.
func (c *corpus) note(ids []string) []sandbox.Item {
	c.Forget()
	c.Memo("init", "--local")
	notes := make([]sandbox.Note, len(ids))
	for i, id := range ids {
		notes[i] = sandbox.Note{Text: fmt.Sprintf("Note %d is about %s", i, id), Evidence: []string{id}}
	}
	defer c.Memo("worker")
	return c.Offer(notes)
}
