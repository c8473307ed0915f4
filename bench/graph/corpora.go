package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

const (
	tenTimesBig = "big-x10"
	copies      = 10
)

// heldOut are packages that the graph was not tuned on, by corpus name.
var heldOut = map[string]string{"mobx": "mobx@6.15.0", "query-core": "@tanstack/query-core@5.90.2"}

// cached returns the given or the cached file or folder of that name. It builds a
// missing one aside, so that an interrupted run leaves no half of it.
func (b *bench) cached(name string, build func(path string) error) (string, error) {
	path := filepath.Join(b.cache, name)
	for _, dir := range []string{b.given, b.cache} {
		if _, err := os.Stat(filepath.Join(dir, name)); dir != "" && err == nil {
			return filepath.Join(dir, name), nil
		}
	}
	log.Println("building", path)
	aside, err := os.MkdirTemp(b.cache, "partial")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(aside)
	if err := build(filepath.Join(aside, name)); err != nil {
		return "", err
	}
	return path, os.Rename(filepath.Join(aside, name), path)
}

// corpus returns a git repo to clone.
func (b *bench) corpus(name string) (string, error) {
	return b.cached(name, func(dir string) error {
		if name == tenTimesBig {
			return b.multiply("big", dir)
		}
		args := []string{name, dir}
		if spec, ok := heldOut[name]; ok {
			args = []string{"npm", dir, spec}
		}
		_, err := tool("", filepath.Join(b.scripts, "corpus"), args...)
		return err
	})
}

// truth returns the file with the compiler's graph of a corpus.
func (b *bench) truth(name string, u user) (string, error) {
	return b.cached(name+".truth.jsonl", func(file string) error {
		packageDir := filepath.Dir(b.scripts)
		if _, err := os.Stat(filepath.Join(packageDir, "node_modules", "typescript")); err != nil {
			if _, err := tool(packageDir, "npm", "install", "--ignore-scripts"); err != nil {
				return err
			}
		}
		return u.save(file, "node", filepath.Join(b.scripts, "oracle.mjs"), u.dir)
	})
}

// multiply commits copies of a monorepo side by side. Each has its own package
// names, so that it links within itself, and no two files have the same bytes.
func (b *bench) multiply(name, dir string) error {
	source, err := b.clone(name)
	if err != nil {
		return err
	}
	root := filepath.Join(source.dir, "packages")
	packages, err := packageNames(root)
	for n := 0; err == nil && n < copies; n++ {
		err = copyDistinct(root, filepath.Join(dir, fmt.Sprint("copy", n)), packages, n)
	}
	u := user{dir, source.home}
	for _, args := range [][]string{{"init", "-q", "-b", "main"}, {"add", "-A"}, {"commit", "-qm", "Copy " + name}, {"repack", "-adq"}} {
		if err == nil {
			err = u.git(args...)
		}
	}
	return err
}

func packageNames(root string) (names []string, err error) {
	manifests, err := filepath.Glob(filepath.Join(root, "*", "package.json"))
	for _, file := range manifests {
		var manifest struct{ Name string }
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, &manifest); err != nil {
			return nil, err
		}
		names = append(names, manifest.Name)
	}
	return names, err
}

func copyDistinct(from, to string, packages []string, n int) error {
	var pairs []string
	for _, name := range packages {
		for _, form := range []string{`"%s"`, `'%s'`, `"%s/`, `'%s/`} {
			pairs = append(pairs, fmt.Sprintf(form, name), fmt.Sprintf(form, fmt.Sprint(name, "-", n)))
		}
	}
	rename := strings.NewReplacer(pairs...)
	return fs.WalkDir(os.DirFS(from), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(to, path), 0o755)
		}
		data, err := os.ReadFile(filepath.Join(from, path))
		if err != nil {
			return err
		}
		text := rename.Replace(string(data))
		if grammarOf(path) != nil {
			text += fmt.Sprintf("\n// copy %d\n", n)
		}
		return os.WriteFile(filepath.Join(to, path), []byte(text), 0o644)
	})
}
