package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

// corpus is a throwaway clone of a package's releases.
type corpus struct {
	*sandbox.Box
	name string // in the cache
}

func (c *corpus) checkOut(revision string) {
	c.Git("checkout", "-qf", "--detach", revision)
	c.Git("clean", "-qfd")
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
		c.checkOut(release)
		out := setup.Tool("node", script...)
		c.Git("add", "-A")
		c.Git("diff", "--cached", "--binary", "--no-renames", "--output="+patch)
		return out
	})
	c.checkOut(release)
	c.Git("apply", "--whitespace=nowarn", patch)
	return out
}

// symbol is what the TypeScript compiler says of one.
type symbol struct{ Path, Name, Shape, Nameless string }

func (s symbol) id() string { return s.Path + "#" + s.Name }

// truth is a release's symbols by id.
type truth map[string]symbol

// truth checks out a release, and asks the oracle about it.
func (c *corpus) truth(release string) truth {
	c.checkOut(release)
	rows := setup.CachedText(c.name+"."+release+".jsonl", func() string {
		setup.NodeModules()
		return setup.Tool("node", "bench/graph/oracle.mjs", c.Repo, "--symbols")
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

// notebook is a new workspace with one note for each of some symbols.
type notebook struct {
	*client.Client
	refused []string // the symbols that memo does not know
}

func (c *corpus) note(ids []string) *notebook {
	home := must.Get(os.MkdirTemp(c.Dir, "home"))
	getenv := func(name string) string { return map[string]string{"MEMO_HOME": home}[name] }
	book := &notebook{Client: must.Get(client.Init(context.Background(), client.Options{Dir: c.Repo, Getenv: getenv}, client.Joining{Name: "bench"}))}
	notes := make([]client.Note, len(ids))
	for i, id := range ids {
		notes[i] = client.Note{Text: fmt.Sprintf("Note %d is about %s", i, id), Evidence: []string{id}}
	}
	for i, written := range must.Get(book.NoteAll(context.Background(), notes)) {
		if written.State != workspace.Verified {
			book.refused = append(book.refused, ids[i])
		}
	}
	return book
}

// read returns the accepted notes by symbol, as they stand in the work tree.
func (n *notebook) read() map[string]workspace.Reading {
	readings := map[string]workspace.Reading{}
	for _, r := range must.Get(n.List(context.Background(), client.Selection{})) {
		if r.State != workspace.Rejected {
			readings[r.Evidence[0]] = r
		}
	}
	return readings
}
