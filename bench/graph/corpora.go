package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/bare"
	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

const copies = 10

// tenTimesBig commits copies of big side by side. Each has its own package names,
// so that it links within itself, and no two files have the same bytes.
func tenTimesBig() string {
	return setup.Cached("big-x10", func(dir string) {
		root := filepath.Join(setup.Corpus("big"), "packages")
		var packages []string
		for _, file := range must.Get(filepath.Glob(filepath.Join(root, "*", "package.json"))) {
			var manifest struct{ Name string }
			must.Do(json.Unmarshal(must.Get(os.ReadFile(file)), &manifest))
			packages = append(packages, manifest.Name)
		}
		box := sandbox.New("")
		defer box.Remove()
		for n := range copies {
			copyDistinct(root, box, packages, n)
		}
		box.Git("add", "-A")
		box.Git("commit", "-qm", "Copy big")
		box.Git("clone", "-q", "--bare", "--no-local", ".", dir)
	})
}

func copyDistinct(from string, to *sandbox.Box, packages []string, n int) {
	var pairs []string
	for _, name := range packages {
		for _, form := range []string{`"%s"`, `'%s'`, `"%s/`, `'%s/`} {
			pairs = append(pairs, fmt.Sprintf(form, name), fmt.Sprintf(form, fmt.Sprint(name, "-", n)))
		}
	}
	rename := strings.NewReplacer(pairs...)
	must.Do(fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text := rename.Replace(string(must.Get(os.ReadFile(filepath.Join(from, path)))))
		if bare.Reads(path) {
			text += fmt.Sprintf("\n// copy %d\n", n)
		}
		to.Write(fmt.Sprintf("copy%d/%s", n, path), text)
		return nil
	}))
}
