package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

const (
	// releaseFiles is what the first release wrote during a working session.
	releaseFiles = projectRoot + "/testdata/formats/release1"
	// Its gateway has a name that stays the same, and is reached through HTTP_PROXY.
	releaseGateway = "http://memo.invalid"
	// Its remote had another key then.
	releaseRemote = "https://git.example.com/scm/acme/shop.git"
)

// asLastRelease has every person run the program in MEMO_TEST_LAST_RELEASE, so its
// test cannot be parallel.
func asLastRelease(t *testing.T, do func()) {
	last := os.Getenv("MEMO_TEST_LAST_RELEASE")
	if last == "" {
		t.Skip("MEMO_TEST_LAST_RELEASE does not name the last release's program")
	}
	defer func(today string) { binary = today }(binary)
	binary = last
	do()
}

// notesToKeep leaves notes of every kind and history, and returns their ids.
func notesToKeep(p person) (shared, private string) {
	note := func(args ...string) string {
		return decoded[workspace.Reading](p, append([]string{"note"}, args...)...).ID
	}
	shared = note("Uploads are tried twice", "--evidence", "src/upload.ts#upload", "--tag", "net")
	p.run("update", shared, "--text", "Uploads are tried three times")
	private = note("I sign my commits", "--private", "--confirm")
	p.run("delete", note("A note to delete", "--confirm"))
	note("We use pnpm", "--confirm", "--supersedes", note("We use npm", "--confirm"))
	p.run("done", note("Write the changelog", "--type", "task"))

	s := p.session("release")
	s.start("startup")
	s.prompt("Always keep the retries in one place.")
	s.edit("src/extra.ts", "1", "2")
	s.bash("npm test", "ok", 0)
	s.says("The extra is two now.")
	s.end()
	return shared, private
}

func releaseRepo(t *testing.T) *gittest.Repo {
	repo := uploaderRepo(t)
	repo.Write("src/extra.ts", "export function extra() { return 1 }\n")
	repo.Commit("Add an extra")
	repo.Git("remote", "set-url", "origin", releaseRemote)
	return repo
}

// workingSession has Ann and Bob work through the proxy.
func workingSession(t *testing.T, repo *gittest.Repo, proxy, invite string) (ann, bob person, shared, private string) {
	ann = newPerson(t, repo.Dir).in(repo.Dir, "HTTP_PROXY="+proxy)
	ann.run("init", "--gateway", releaseGateway, "--allow-http", "--invite", invite, "--name", "Ann", "--harness", "claude")
	shared, private = notesToKeep(ann)

	clone := repo.Clone()
	clone.Git("remote", "set-url", "origin", releaseRemote)
	bob = newPerson(t, clone.Dir).in(clone.Dir, "HTTP_PROXY="+proxy)
	bob.run("init", "--gateway", releaseGateway, "--allow-http", "--invite", strings.TrimSpace(ann.run("invite")), "--name", "Bob")
	bob.has(bob.run("context", "retry uploads"), "tried three times", "!sign my commits")
	bob.has(bob.run("search", "pnpm"), "We use pnpm")
	bob.has(bob.run("retrieve", "upload"), "src/upload.ts")
	bob.run("dispute", shared, "Not over a proxy")
	bob.says(1, "no note", "get", private)
	bob.says(1, "memo: ", "key", "revoke", "none")
	ann.has(ann.run("get", shared), "Not over a proxy", "tried twice")
	ann.run("sync")
	ann.has(ann.run("member", "list"), "Bob")
	ann.run("key", "create", "--name", "ci", "--read-only")
	ann.run("cro", "export", "--path", "src/upload.ts")
	ann.has(ann.run("export"), "sign my commits", "!A note to delete")
	return ann, bob, shared, private
}

func TestTheLastReleaseWorksWithTodaysGateway(t *testing.T) {
	team := overhear(t)
	repo := releaseRepo(t)
	invite := newPerson(t, repo.Dir).run("gateway", "invite", "--db", team.db, "--account", "acme")
	var ann, bob person
	asLastRelease(t, func() { ann, bob, _, _ = workingSession(t, repo, team.URL, strings.TrimSpace(invite)) })

	// Ann upgrades, which moves the workspace to the repo's new key, and Bob does not.
	before, after := decoded[client.Status](ann, "status"), decoded[client.Status](ann, "init")
	if after.Workspace != before.Workspace || after.Repo != "git.example.com/acme/shop" {
		t.Errorf("%s in %s became %s in %s", before.Repo, before.Workspace, after.Repo, after.Workspace)
	}
	ann.run("note", "Written after the upgrade", "--evidence", "src/upload.ts#upload")
	asLastRelease(t, func() {
		bob.run("note", "Written without it", "--evidence", "src/upload.ts#upload")
		bob.run("init")
		bob.has(bob.run("list", "--state", "verified"), "after the upgrade", "without it")
	})
	ann.has(ann.run("list", "--state", "verified"), "after the upgrade", "without it")
}

// exchange is a request and its answer.
type exchange struct {
	Method string            `json:"method"`
	Path   string            `json:"path"`
	Header map[string]string `json:"header"`
	Body   json.RawMessage   `json:"body,omitempty"`
	Status int               `json:"status"`
	Answer json.RawMessage   `json:"answer"`
}

// loggingProxy passes on one request at a time, so that the log has their order.
func loggingProxy(t *testing.T, gatewayURL string, log io.Writer) *httptest.Server {
	target, _ := url.Parse(gatewayURL)
	var turn sync.Mutex
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turn.Lock()
		defer turn.Unlock()
		e := exchange{Method: r.Method, Path: r.URL.RequestURI(), Header: map[string]string{}}
		for name := range r.Header {
			if name == "Authorization" || name == "Content-Type" || strings.HasPrefix(name, "Memo-") {
				e.Header[name] = r.Header.Get(name)
			}
		}
		e.Body, _ = io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(e.Body))
		r.Header.Del("Accept-Encoding")
		answer := httptest.NewRecorder()
		(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(target) }}).ServeHTTP(answer, r)
		if e.Status, e.Answer = answer.Code, answer.Body.Bytes(); e.Path != "/healthz" {
			lines := json.NewEncoder(log)
			if lines.SetEscapeHTML(false); lines.Encode(e) != nil {
				t.Errorf("%s %s is not JSON", e.Method, e.Path)
			}
		}
		w.WriteHeader(e.Status)
		_, _ = w.Write(e.Answer)
	}))
	t.Cleanup(proxy.Close)
	return proxy
}

// TestRecordARelease writes releaseFiles, under -update, unless they are there.
func TestRecordARelease(t *testing.T) {
	if !*update || exists(releaseFiles) {
		t.Skip("this only makes samples")
	}
	asLastRelease(t, func() {
		db := filepath.Join(t.TempDir(), "gateway.db")
		gatewayURL, _ := serveGateway(t, "--db", db)
		var log bytes.Buffer
		proxy, repo := loggingProxy(t, gatewayURL, &log), releaseRepo(t)
		invite := newPerson(t, repo.Dir).run("gateway", "invite", "--db", db, "--account", "acme")
		ann, _, shared, private := workingSession(t, repo, proxy.URL, strings.TrimSpace(invite))
		files := map[string]string{"served.jsonl": ann.run("export"), "repo.fast-import": repo.Git("fast-export", "--all") + "\n"}
		proxy.Close()
		files["requests.jsonl"] = log.String()
		ann.run("note", "Written offline", "--evidence", "src/upload.ts#upload")
		ann.run("update", shared, "--text", "Uploads are tried three times at most")
		ann.run("delete", private)

		clone := repo.Clone()
		clone.Git("remote", "remove", "origin")
		solo := ann.in(clone.Dir)
		solo.run("init", "--local", "--name", "Ann", "--harness", "claude")
		notesToKeep(solo)
		files["embedded.jsonl"] = solo.run("export")

		// The gateway is running, so its last commits are still in the log beside it.
		files["gateway.db"], files["gateway.db-wal"] = ann.read(db), ann.read(db+"-wal")
		for _, pattern := range []string{"config.json", "memo.db", "memo.db-wal", "copies/*.db", "copies/*.reader.json", "outbox/*/*.json"} {
			names, _ := fs.Glob(os.DirFS(ann.memoHome()), pattern)
			for _, name := range names {
				files["home/"+name] = ann.read(filepath.Join(ann.memoHome(), name))
			}
		}
		files["home/config.json"] = strings.NewReplacer(repo.Dir, "/shop", clone.Dir, "/solo").Replace(files["home/config.json"])
		for name, content := range files {
			if strings.Contains(content, t.Name()) {
				t.Fatalf("%s has a path of this machine", name)
			}
			saveSample(ann, name, []byte(content))
		}
	})
}

func saveSample(p person, name string, content []byte) {
	if strings.Contains(name, ".db") {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(content)
		p.must(w.Close())
		name, content = name+".gz", packed.Bytes()
	}
	path := filepath.Join(releaseFiles, name)
	p.must(os.MkdirAll(filepath.Dir(path), 0o700))
	p.must(os.WriteFile(path, content, 0o600))
}

// unpackSamples copies the files under a folder of releaseFiles that a pattern matches.
func unpackSamples(p person, from, pattern, to string) {
	samples := os.DirFS(filepath.Join(releaseFiles, from))
	names, _ := fs.Glob(samples, pattern)
	if len(names) == 0 {
		p.t.Fatalf("no sample is %s", pattern)
	}
	for _, name := range names {
		content, err := fs.ReadFile(samples, name)
		p.must(err)
		name, packed := strings.CutSuffix(name, ".gz")
		if packed {
			r, err := gzip.NewReader(bytes.NewReader(content))
			p.must(err)
			content, err = io.ReadAll(r)
			p.must(err)
		}
		p.must(os.MkdirAll(filepath.Dir(filepath.Join(to, name)), 0o700))
		p.must(os.WriteFile(filepath.Join(to, name), content, 0o600))
	}
}

// releaseClone is the repo that the samples are about.
func releaseClone(t *testing.T) *gittest.Repo {
	repo := gittest.New(t)
	load := exec.Command("git", "-C", repo.Dir, "fast-import", "--quiet", "--force")
	var err error
	if load.Stdin, err = os.Open(filepath.Join(releaseFiles, "repo.fast-import")); err == nil {
		err = load.Run()
	}
	if err != nil {
		t.Fatal(err)
	}
	repo.Git("checkout", "-f", "main")
	return repo
}
