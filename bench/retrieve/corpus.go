package main

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/codegraph/lang"
)

// corpus is a folder of source files, in a repo of its own that has joined.
type corpus struct {
	*sandbox.Box
	sources map[string][]byte
}

func openCorpus(dir string) *corpus {
	c := &corpus{sandbox.New(""), map[string][]byte{}}
	root := os.DirFS(dir)
	must.Do(fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if _, known := lang.For(path); err != nil || !known || !entry.Type().IsRegular() || lang.Vendored(path) {
			return err
		}
		c.sources[path] = must.Get(fs.ReadFile(root, path))
		c.Write(path, string(c.sources[path]))
		return nil
	}))
	c.Git("add", "-A")
	c.Git("commit", "-qm", "Add the corpus")
	c.Memo("init", "--local")
	return c
}

func (c *corpus) paths() []string { return slices.Sorted(maps.Keys(c.sources)) }

type answer struct {
	Tokens  int
	Symbols []symbol
}

type symbol struct{ Path, Name string }

func (c *corpus) ask(query string) (a answer) {
	c.Decode(&a, "retrieve", query, "--budget", strconv.Itoa(*budget))
	return a
}
