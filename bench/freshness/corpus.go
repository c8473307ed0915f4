package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func output(name string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, &stderr)
	}
	return out, nil
}

// corpus is a throwaway clone of a repo that bench/graph/corpus built.
type corpus struct{ dir, source string }

// openCorpus builds source, unless it is there, by running the corpus script
// with args, and clones it into scratch.
func openCorpus(source, scratch string, args ...string) (*corpus, error) {
	if _, err := os.Stat(source); err != nil {
		if _, err := output("bench/graph/corpus", args...); err != nil {
			return nil, errors.Join(err, os.RemoveAll(source))
		}
	}
	c := &corpus{filepath.Join(scratch, filepath.Base(source)), source}
	_, err := output("git", "clone", "-q", "-c", "core.autocrlf=false", "-c", "gc.auto=0", "file://"+source, c.dir)
	return c, err
}

func (c *corpus) git(args ...string) ([]byte, error) {
	return output("git", append([]string{"-C", c.dir}, args...)...)
}

func (c *corpus) checkOut(revision string) error {
	if _, err := c.git("checkout", "-qf", "--detach", revision); err != nil {
		return err
	}
	_, err := c.git("clean", "-qfd")
	return err
}

// changedFiles is the whole-file rule: the files that differ from revision's.
func (c *corpus) changedFiles(revision string) (map[string]bool, error) {
	out, err := c.git("diff", "--name-only", "--no-renames", "-z", revision)
	changed := map[string]bool{}
	for path := range strings.SplitSeq(string(out), "\x00") {
		changed[path] = true
	}
	return changed, err
}

// edit checks out a release and lets a script change its files. The change and
// the script's output are kept under name, since scripts take most of the time.
func (c *corpus) edit(release, name string, script ...string) ([]byte, error) {
	if err := c.checkOut(release); err != nil {
		return nil, err
	}
	kept := c.source + "." + release + "." + name
	if out, err := os.ReadFile(kept + ".out"); err == nil {
		_, err = c.git("apply", "--whitespace=nowarn", kept+".patch")
		return out, err
	}
	out, err := output("node", script...)
	if err != nil {
		return nil, err
	}
	for _, args := range [][]string{{"add", "-A"}, {"diff", "--cached", "--binary", "--no-renames", "--output=" + kept + ".patch"}, {"reset", "-q"}} {
		if _, err := c.git(args...); err != nil {
			return nil, err
		}
	}
	return out, os.WriteFile(kept+".out", out, 0o600)
}

// symbol is what the TypeScript compiler says of one.
type symbol struct{ Path, Name, Shape, Nameless string }

func (s symbol) id() string { return s.Path + "#" + s.Name }

// truth is a release's symbols by id.
type truth map[string]symbol

// truth asks the oracle about the release that is checked out, once.
func (c *corpus) truth(release string) (truth, error) {
	file := c.source + "." + release + ".jsonl"
	data, err := os.ReadFile(file)
	if err != nil {
		if data, err = output("node", "bench/graph/oracle.mjs", c.dir, "--symbols"); err != nil {
			return nil, err
		}
		if err := os.WriteFile(file, data, 0o600); err != nil {
			return nil, err
		}
	}
	symbols := truth{}
	for line := range bytes.Lines(data) {
		var s symbol
		if err := json.Unmarshal(line, &s); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		if strings.Contains(s.Name, ".#") {
			s.Nameless += "#" // making a private member public is more than a rename
		}
		symbols[s.id()] = s
	}
	return symbols, nil
}

// notebook is a new workspace with one note for each of some symbols.
type notebook struct {
	*client.Client
	home    string
	refused []string // the symbols that memo does not know
}

func (c *corpus) note(ids []string) (*notebook, error) {
	home, err := os.MkdirTemp(filepath.Dir(c.dir), "home")
	if err != nil {
		return nil, err
	}
	getenv := func(name string) string { return map[string]string{"MEMO_HOME": home}[name] }
	memo, err := client.Init(context.Background(), client.Options{Dir: c.dir, Getenv: getenv}, client.Joining{Name: "bench"})
	if err != nil {
		return nil, err
	}
	notes := make([]client.Note, len(ids))
	for i, id := range ids {
		notes[i] = client.Note{Text: fmt.Sprintf("Note %d is about %s", i, id), Evidence: []string{id}}
	}
	written, err := memo.NoteAll(context.Background(), notes)
	if err != nil {
		return nil, errors.Join(err, memo.Close())
	}
	book := &notebook{Client: memo, home: home}
	for i := range written {
		if written[i].State != workspace.Verified {
			book.refused = append(book.refused, ids[i])
		}
	}
	return book, nil
}

// read returns the accepted notes by symbol, as they stand in the work tree.
func (n *notebook) read() (map[string]workspace.Reading, error) {
	list, err := n.List(context.Background(), client.Selection{})
	readings := make(map[string]workspace.Reading, len(list))
	for _, r := range list {
		if r.State != workspace.Rejected {
			readings[r.Evidence[0]] = r
		}
	}
	return readings, err
}
