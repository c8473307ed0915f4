package main

import (
	"bytes"
	byteorder "encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

func (p person) sample(name string) string {
	return p.read(filepath.Join(projectRoot, "testdata", "formats", "v1", name))
}

// A change to how evidence is hashed would turn every stored note stale, unless it
// comes with a new version.
func TestPinsOfVersion1StillHold(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	ann := newPerson(t, repo.Dir)
	load := exec.Command("git", "-C", repo.Dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(ann.sample("pinned/repo.fast-import"))
	ann.must(load.Run())
	repo.Git("checkout", "-f", "main")
	repo.Git("remote", "add", "origin", "https://example.com/acme/shop.git")
	// With other bytes, a file's hash cannot answer for what is in it.
	for path, comment := range map[string]string{"cart.ts": "//", "tax.ts": "//", "ship.go": "//", "refund.py": "#", "deploy.yml": "#"} {
		repo.Write(path, comment+" A new first line.\n"+ann.read(filepath.Join(repo.Dir, path)))
	}
	ann.run("init")
	ann.feed(ann.sample("pinned/notes.jsonl"), "import", "-")
	notes := ann.items(workspace.Fact)
	for _, note := range notes {
		if note.State != workspace.Verified {
			t.Errorf("%s is %s: %s", note.Evidence, note.State, note.Reason)
		}
	}
	if len(notes) != 10 {
		t.Errorf("there are %d notes", len(notes))
	}
}

// fromTheFuture raises the version of a JSON, YAML or SQLite file.
func fromTheFuture(content string) []byte {
	if data := []byte(content); bytes.HasPrefix(data, []byte("SQLite format 3")) {
		const userVersionAt = 60
		byteorder.BigEndian.PutUint32(data[userVersionAt:], 99)
		return data
	}
	return []byte(regexp.MustCompile(`\b(version"?: ?)1\b`).ReplaceAllString(content, "${1}99"))
}

func TestWhatANewerMemoWroteIsNamedAndLeftAlone(t *testing.T) {
	for _, c := range []struct {
		file    string // in memo's folder
		sample  string // to put there
		command string
	}{
		{"config.json", "", "note Hello"},
		{"memo.db", "", "note Hello"},
		{"copies/*.db", "", "note Hello"},
		{"clones/*/wiring.json", "", "uninit"},
		{"outbox/gateway/000000000001-84cc3f52e6a6e1fea809c2e3d4d67892.json", "outbox/000000000001-84cc3f52e6a6e1fea809c2e3d4d67892.json", "outbox"},
		{"harness-usage/s.json", "harness-usage/00000000-0000-4000-8000-000000000001.json", "usage"},
		{"export.jsonl", "export.jsonl", "import FILE"},
		{"bundle.json", "bundle.json", "cro import FILE"},
		{"plan.yaml", "plan.yaml", "run FILE --dry-run"},
		{"backup.db", "", "gateway restore FILE"},
	} {
		t.Run(filepath.Base(c.file), func(t *testing.T) {
			ann := joined(t)
			path := filepath.Join(ann.memoHome(), c.file)
			if c.sample != "" {
				ann.must(os.MkdirAll(filepath.Dir(path), 0o700))
				ann.must(os.WriteFile(path, []byte(ann.sample(c.sample)), 0o600))
			} else if c.file == "backup.db" {
				ann.run("gateway", "backup", "--db", filepath.Join(ann.memoHome(), "memo.db"), path)
			}
			found, _ := filepath.Glob(path)
			if len(found) != 1 {
				t.Fatalf("%s matches %q", path, found)
			}
			newer := fromTheFuture(ann.read(found[0]))
			ann.must(os.WriteFile(found[0], newer, 0o600))
			args := strings.Fields(c.command)
			if i := slices.Index(args, "FILE"); i >= 0 {
				args[i] = found[0]
			}
			said, _ := ann.command(args...).CombinedOutput()
			if !regexp.MustCompile(`newer memo|upgrade memo`).Match(said) {
				t.Errorf("memo said: %s", said)
			}
			if ann.run("worker"); ann.read(found[0]) != string(newer) {
				t.Error("the file was changed")
			}
		})
	}
}
