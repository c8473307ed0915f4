package main

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/protocol"
)

// upgraded is Ann, with the folder that the release left her, less its outbox. She is
// in a clone that its config knows as recorded.
func upgraded(t *testing.T, recorded string) person {
	t.Parallel()
	repo := releaseClone(t)
	if recorded == "/shop" {
		repo.Git("remote", "add", "origin", releaseRemote)
	}
	ann := newPerson(t, repo.Dir)
	for _, pattern := range []string{"*.*", "copies/*"} {
		unpackSamples(ann, "home", pattern, ann.memoHome())
	}
	config := filepath.Join(ann.memoHome(), "config.json")
	ann.must(os.WriteFile(config, []byte(strings.Replace(ann.read(config), `"`+recorded+"/", `"`+repo.Dir+"/", 1)), 0o600))
	return ann
}

// exported returns an export's notes, each with its history, as plain JSON by id.
func exported(p person, export string) map[string]any {
	notes := map[string]any{}
	for _, line := range strings.Split(strings.TrimSpace(export), "\n")[1:] {
		var note protocol.Archived
		var plain any
		p.must(json.Unmarshal([]byte(line), &note))
		p.must(json.Unmarshal([]byte(line), &plain))
		notes[note.Item.ID] = plain
	}
	return notes
}

// wantWhole compares today's export with the release's own.
func wantWhole(p person, sample string) {
	want, got := exported(p, p.read(filepath.Join(releaseFiles, sample))), exported(p, p.run("export"))
	if err := holdsAll(want, got, func(string, any, any) bool { return false }); err != nil || len(got) != len(want) {
		p.t.Errorf("%d notes became %d: %v", len(want), len(got), err)
	}
	p.has(p.run("list", "--state", "verified"), "I sign my commits", "We use pnpm", "retries in one place", "!We use npm", "!A note to delete")
	p.has(p.run("search", "uploads"), "tried three times")
}

// holdsAll finds the first value in want that got lacks. Got may have more fields,
// and mayDiffer accepts other values.
func holdsAll(want, got any, mayDiffer func(field string, want, got any) bool) error {
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			found, ok := fields[name]
			if !ok {
				return fmt.Errorf("%s is missing", name)
			}
			if mayDiffer(name, value, found) {
				continue
			}
			if err := holdsAll(value, found, mayDiffer); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	case []any:
		list, _ := got.([]any)
		if len(list) != len(want) {
			return fmt.Errorf("there are %d, not %d", len(list), len(want))
		}
		for i := range want {
			if err := holdsAll(want[i], list[i], mayDiffer); err != nil {
				return fmt.Errorf("%d: %w", i, err)
			}
		}
	default:
		if want != got {
			return fmt.Errorf("it is %v, not %v", got, want)
		}
	}
	return nil
}

func TestTheFirstReleasesEmbeddedStoreOpensWhole(t *testing.T) {
	ann := upgraded(t, "/solo")
	wantWhole(ann, "embedded.jsonl")
	ann.says(0, "verified", "note", "Written today", "--evidence", "src/upload.ts#upload")
}

func TestTheFirstReleasesServedStoreAndOutboxOpenWhole(t *testing.T) {
	ann, dir := upgraded(t, "/shop"), t.TempDir()
	unpackSamples(ann, ".", "gateway.db*", dir)
	g, err := gateway.Open(t.Context(), gateway.Options{DB: filepath.Join(dir, "gateway.db")})
	ann.must(err)
	defer g.Close()
	server := httptest.NewServer(g)
	defer server.Close()
	ann = ann.in(ann.dir, "HTTP_PROXY="+server.URL)
	wantWhole(ann, "served.jsonl")

	unpackSamples(ann, "home", "outbox/*/*", ann.memoHome())
	if waiting := decoded[[]client.Queued](ann, "outbox"); len(waiting) != 3 {
		t.Fatalf("the outbox has %+v", waiting)
	}
	said, err := ann.command("list").CombinedOutput()
	ann.must(err)
	ann.has(string(said), "!memo init")
	before, after := decoded[client.Status](ann, "status"), decoded[client.Status](ann, "init")
	if len(before.Outbox) != 0 || after.Workspace != before.Workspace || after.Repo != "git.example.com/acme/shop" {
		t.Errorf("%+v became %+v", before, after)
	}
	ann.has(ann.run("export"), "Written offline", "three times at most", "!I sign my commits")
	ann.has(ann.run("list", "--state", "verified"), "Written offline")
}

func TestTheFirstReleasesExportImportsWhole(t *testing.T) {
	t.Parallel()
	repo := releaseClone(t)
	repo.Git("remote", "add", "origin", releaseRemote)
	ann := newPerson(t, repo.Dir)
	ann.run("init", "--name", "Ann")
	sample := ann.read(filepath.Join(releaseFiles, "served.jsonl"))
	ann.feed(sample, "import", "-")
	export := ann.run("export")
	for _, line := range strings.Split(strings.TrimSpace(sample), "\n")[1:] {
		var note protocol.Archived
		ann.must(json.Unmarshal([]byte(line), &note))
		text, _ := json.Marshal(note.Item.Text)
		ann.has(export, string(text))
	}
	ann.has(export, "tried twice", `"visibility":"private"`)
	ann.has(ann.run("list", "--state", "disputed"), "tried three times")
	ann.has(ann.run("list", "--state", "superseded"), "We use npm")
}
