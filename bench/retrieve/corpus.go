package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/workspace/retrieve"
)

// corpus is a folder of source files, read and parsed.
type corpus struct {
	sources map[string][]byte
	facts   map[string]*codegraph.Facts
}

func readCorpus(dir string) (*corpus, error) {
	c := &corpus{map[string][]byte{}, map[string]*codegraph.Facts{}}
	root := os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		language, known := lang.For(path)
		if err != nil || !known || !entry.Type().IsRegular() || lang.Vendored(path) {
			return err
		}
		if c.sources[path], err = fs.ReadFile(root, path); err != nil {
			return err
		}
		c.facts[path], _ = language.Extract(c.sources[path]) // a skipped file has no facts
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("read the corpus %s: %w", dir, err)
	}
	return c, nil
}

func (c *corpus) paths() []string { return slices.Sorted(maps.Keys(c.sources)) }

func (c *corpus) index() *retrieve.Index {
	return retrieve.NewIndex(codegraph.New(c.paths(), func(path string) *codegraph.Facts { return c.facts[path] }))
}

func (c *corpus) request(query string, budget int) retrieve.Request {
	return retrieve.Request{Query: query, Budget: budget, Source: func(path string) ([]byte, bool) {
		src, ok := c.sources[path]
		return src, ok
	}}
}
