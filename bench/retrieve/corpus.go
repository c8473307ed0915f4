package main

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/codegraph/lang"
)

// corpus is a folder of source files, in a repo of its own that has joined.
type corpus struct {
	*sandbox.Box
	sources map[string][]byte
}

func openCorpus(binary, dir string) *corpus {
	c := &corpus{sandbox.New(binary, ""), map[string][]byte{}}
	root := os.DirFS(dir)
	sandbox.Check(fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if _, known := lang.For(path); err != nil || !known || !entry.Type().IsRegular() || lang.Vendored(path) {
			return err
		}
		c.sources[path] = sandbox.Must(fs.ReadFile(root, path))
		c.Write(path, string(c.sources[path]))
		return nil
	}))
	c.Run("", "git", "add", "-A")
	c.Run("", "git", "commit", "-qm", "Add the corpus")
	c.Run("", "memo", "init", "--local")
	return c
}

func (c *corpus) paths() []string { return slices.Sorted(maps.Keys(c.sources)) }

type answer struct {
	Tokens  int
	Symbols []symbol
}

type symbol struct{ Path, Name string }

func (c *corpus) ask(query string, budget int) (a answer) {
	c.Decode(&a, "retrieve", query, "--budget", strconv.Itoa(budget))
	return a
}
