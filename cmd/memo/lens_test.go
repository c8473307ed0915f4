package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

// TestGoldenLenses plays the files of an archive in order. "notes" are written,
// "memo A | B" is run with those arguments and compared, "commit" commits, and any
// other is saved in the repo. Refresh it with -update.
func TestGoldenLenses(t *testing.T) {
	t.Parallel()
	path := filepath.Join("testdata", "lenses.txtar")
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	repo := gittest.New(t)
	repo.Git("remote", "add", "origin", "https://example.com/acme/shop")
	repo.Write(".gitignore", "CLAUDE.md\n.*\n")
	ann := newPerson(t, repo.Dir)
	ann.run("init", "--name", "Ann")
	ids, ages := regexp.MustCompile(`\b[0-9a-f]{7,8}\b`), regexp.MustCompile(`\d+ days ago`)
	for i, file := range archive.Files {
		switch command, isCommand := strings.CutPrefix(file.Name, "memo "); {
		case isCommand:
			got := ids.ReplaceAllString(ann.run(strings.Split(command, " | ")...), "########")
			if diff := cmp.Diff(string(file.Data), got); diff != "" && !*update {
				t.Errorf("%s (-want +got):\n%s", file.Name, diff)
			}
			archive.Files[i].Data = []byte(got)
		case file.Name == "commit":
			repo.Commit("Change")
		case file.Name == "notes":
			ann.feed(ages.ReplaceAllStringFunc(string(file.Data), func(age string) string {
				var days int
				_, _ = fmt.Sscan(age, &days)
				return time.Now().UTC().AddDate(0, 0, -days).Format(time.RFC3339)
			}), "note", "--jsonl")
		default:
			repo.Write(file.Name, string(file.Data))
		}
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestASessionIsServedANoteOnceUntilItsContextIsEmptied(t *testing.T) {
	t.Parallel()
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init")
	const text, task = "Uploads are tried three times", `{"task": "uploads"}`
	id := decoded[workspace.Reading](ann, "note", text, "--evidence", "src/upload.ts#upload").ID
	start := func(session, source string) {
		ann.in(ann.dir, "MEMO_HOOKS_OFF=lens").feed(fmt.Sprintf(`{"session_id": %q, "source": %q, "model": "claude-opus-4", "cwd": %q}`, session, source, ann.dir), "hook", "SessionStart")
	}
	a := ann.in(ann.dir, "CLAUDE_CODE_SESSION_ID=one").agent()
	repeated := func() {
		t.Helper()
		if got := a.expect(true, id[:8], "memo_context", task); strings.Contains(got, text) {
			t.Errorf("served again:\n%s", got)
		}
	}
	start("one", "startup")
	a.expect(true, "opus-pro, 5000 tokens", "memo_profile", `{}`)
	a.expect(true, text, "memo_context", task)
	start("one", "resume")
	repeated()
	a.expect(true, text, "memo_context", `{"task": "uploads", "fresh": true}`)
	ann.agent().expect(true, text, "memo_context", task)
	if got := ann.run("context", "uploads") + ann.run("context", "uploads"); strings.Count(got, text) != 2 {
		t.Errorf("the shell has a session:\n%s", got)
	}
	for session, source := range map[string]string{"one": "compact", "two": "clear"} {
		start(session, source)
		a.expect(true, text, "memo_context", task)
		repeated()
	}
	ann.run("update", id, "--text", "Uploads are tried thrice")
	a.expect(true, "thrice", "memo_context", task)

	a.expect(true, "1 verified", "memo_stats", `{}`)
	if stats := decoded[client.Stats](ann, "stats"); stats.LensTokens == 0 || stats.Reuses != 2 {
		t.Errorf("after two sessions: %+v", stats)
	}
}

func TestVectorsAreMadeInTheBackground(t *testing.T) {
	t.Parallel()
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		var data []any
		for i, text := range request.Input {
			data = append(data, map[string]any{"index": i, "embedding": []int{strings.Count(text, "automobile") + strings.Count(text, "car"), 1}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(model.Close)
	dir := uploaderRepo(t).Dir
	alone, member := newPerson(t, dir).in(dir, "MEMO_EMBEDDINGS_URL="+model.URL, "MEMO_EMBEDDINGS_MODEL=m"), newPerson(t, dir)
	url, invite := serveGateway(t, "--embeddings-url", model.URL, "--embeddings-model", "m")
	alone.run("init")
	member.run("init", "--gateway", url, "--invite", invite(), "--name", "Bo")
	for _, p := range []person{alone, member} {
		p.feed(`{"text": "the automobile is red"}`+"\n"+`{"text": "lunch is at noon"}`, "note", "--jsonl")
		for deadline := time.Now().Add(time.Minute); !strings.Contains(p.run("search", "car"), "automobile"); time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("no vector was made")
			}
		}
	}
	alone.run("worker") // waits for the one that is running
	model.Close()
	if got := alone.run("search", "lunch"); !strings.Contains(got, "noon") {
		t.Errorf("with the endpoint down: %q", got)
	}
}
