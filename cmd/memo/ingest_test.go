package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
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
)

// graphTraffic records how many files each call of the graph's routes carries.
type graphTraffic struct {
	mu    sync.Mutex
	calls map[string][]int // by the route's last word
}

func (g *graphTraffic) take() map[string][]int {
	g.mu.Lock()
	defer g.mu.Unlock()
	calls := g.calls
	g.calls = map[string][]int{}
	return calls
}

func serveRecorded(t *testing.T) (address string, invite func() string, traffic *graphTraffic) {
	address, invite = serveGateway(t)
	target, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	traffic = &graphTraffic{calls: map[string][]int{}}
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		var lists struct{ Facts, Keys, Files []json.RawMessage }
		_ = json.Unmarshal(body, &lists)
		if n := len(lists.Facts) + len(lists.Keys) + len(lists.Files); n > 0 {
			traffic.mu.Lock()
			traffic.calls[filepath.Base(r.URL.Path)] = append(traffic.calls[filepath.Base(r.URL.Path)], n)
			traffic.mu.Unlock()
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL, invite, traffic
}

// manyFiles commits that many sources to each folder. They stay out of the work
// tree, which would take seconds to write.
func manyFiles(t *testing.T, counts map[string]int, source func(i int) string) *gittest.Repo {
	repo := gittest.New(t)
	repo.Git("remote", "add", "origin", "https://github.com/acme/shop.git")
	var stream bytes.Buffer
	stream.WriteString("commit refs/heads/main\ncommitter Test <test@example.com> 1704067200 +0000\ndata 0\n")
	for folder, count := range counts {
		for i := range count {
			fmt.Fprintf(&stream, "M 100644 inline %s/%d/%d.ts\ndata %d\n%s\n", folder, i/100, i, len(source(i)), source(i))
		}
	}
	cmd := exec.Command("git", "fast-import", "--quiet")
	cmd.Dir, cmd.Stdin = repo.Dir, &stream
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return repo
}

func distinctSource(i int) string { return fmt.Sprintf("export const n%d = 1", i) }

func TestABigRepoGoesInSeveralCallsAndOnlyOnce(t *testing.T) {
	t.Parallel()
	const files, limit = 3100, 3000
	address, invite, traffic := serveRecorded(t)
	repo := manyFiles(t, map[string]int{"src": files}, distinctSource)
	newPerson(t, repo.Dir).run("init", "--gateway", address, "--invite", invite())
	calls := traffic.take()
	for _, route := range []string{"missing", "facts"} {
		total := 0
		for _, n := range calls[route] {
			if total += n; n > limit {
				t.Errorf("a call of %s carried %d files", route, n)
			}
		}
		if total != files {
			t.Errorf("%s carried %d files in all, want %d", route, total, files)
		}
	}

	said := newPerson(t, repo.Dir).run("init", "--gateway", address, "--invite", invite())
	if calls := traffic.take(); len(calls) > 0 || !strings.Contains(said, "3,100 files, 3,100 symbols (already synced)") {
		t.Errorf("the teammate sent %v, and was told:\n%s", calls, said)
	}
}

func TestPastTheFileLimitInitDoesAllElseAndSuggestsFolders(t *testing.T) {
	t.Parallel()
	repo := manyFiles(t, map[string]int{"apps/web": 30_000, "apps/my api": 20_001, "tools": 7}, func(int) string { return "" })
	ann := newPerson(t, repo.Dir)
	said, err := ann.command("init", "--harness", "claude").CombinedOutput()
	for _, want := range []string{"50,008 source files", "--include apps/web    # 30,000 files", "--include 'apps/my api'    # 20,001 files", "--include tools    # 7 files"} {
		if err != nil || !bytes.Contains(said, []byte(want)) {
			t.Fatalf("init: %v; want %q in:\n%s", err, want, said)
		}
	}
	if _, err := os.Stat(filepath.Join(repo.Dir, ".mcp.json")); err != nil {
		t.Errorf("the harness was not wired: %v", err)
	}
	ann.run("note", "Deploys go out on Tuesdays", "--confirm")
	if lens := ann.run("context", "deploys"); !strings.Contains(lens, "Tuesdays") {
		t.Errorf("the lens is:\n%s", lens)
	}
	ann.run("init", "--include", "tools")
	if synced := decoded[client.Synced](ann, "sync"); synced.Files != 7 {
		t.Errorf("with a prefix: %+v", synced)
	}
}

func TestProgressIsDrawnOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	repo := manyFiles(t, map[string]int{"src": 20}, distinctSource)
	if piped, err := newPerson(t, repo.Dir).command("init").CombinedOutput(); err != nil || bytes.ContainsAny(piped, "\r\x1b") {
		t.Errorf("into a pipe: %v, %q", err, piped)
	}
	var out strings.Builder
	cmd := newPerson(t, repo.Dir).command("init")
	cmd.Stdout = &out
	d := onTerminal(t, cmd)
	d.ends(0, "Parsing 20 files: ")
	if !strings.HasSuffix(d.screen.String(), "\r\x1b[K") || strings.Contains(out.String(), "Parsing") {
		t.Errorf("the terminal got %q, and stdout %q", &d.screen, &out)
	}
}

func TestAReadOnlyKeyReadsCodeThatItCannotUpload(t *testing.T) {
	t.Parallel()
	address, invite := serveGateway(t)
	repo := uploaderRepo(t)
	ann := newPerson(t, repo.Dir)
	ann.run("init", "--gateway", address, "--invite", invite())
	ann.run("note", "Uploads are tried three times", "--evidence", "src/upload.ts#upload")
	key := decoded[struct{ Key string }](ann, "key", "create", "--name", "ci", "--read-only").Key
	ci := newPerson(t, repo.Dir).in(repo.Dir, "MEMO_GATEWAY_URL="+address, "MEMO_API_KEY="+key)
	if synced := decoded[client.Synced](ci, "sync"); !synced.Unchanged {
		t.Errorf("at a synced commit: %+v", synced)
	}

	repo.Write("src/more.ts", "export const more = 1;\n")
	repo.Commit("Add more")
	said, err := ci.command("sync").CombinedOutput()
	if err == nil || !bytes.Contains(said, []byte("read-only")) || !bytes.Contains(said, []byte("need no sync")) {
		t.Errorf("at a new commit: %v\n%s", err, said)
	}
	if answer := ci.run("retrieve", "more"); !strings.Contains(answer, "src/more.ts#more") {
		t.Errorf("the answer is:\n%s", answer)
	}
}

func TestNoFileStopsTheIngest(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	utf16 := "\xff\xfe" + strings.Join(strings.Split("export function wide() {}\n", ""), "\x00") + "\x00"
	for path, content := range map[string]string{
		"huge.ts":                            strings.Repeat("export const aaaaaaaa = 1\n", 2<<20),
		"nested.ts":                          "export const deep = " + strings.Repeat("[\n", 10_000) + strings.Repeat("]\n", 10_000),
		"utf16.ts":                           utf16,
		"latin1.ts":                          "/** Caf\xe9 au lait. */\nexport function coffee() {}\n",
		"ping.ts":                            "import { pong } from './pong'\nexport * from './pong'\nexport function ping() { pong() }\n",
		"pong.ts":                            "import { ping, none } from './ping'\nexport * from './ping'\nexport function pong() { ping(); none() }\n",
		"tsconfig.json":                      `{"compilerOptions": {"paths": {"@/*": [`,
		"lib/tsconfig.json":                  `{"extends": "./tsconfig.json"}`,
		"lib/my docs/ñu.ts":                  "import { ping } from '../../ping'\nimport '@/gone'\nexport function größe() { ping() }\n",
		strings.Repeat("d/", 200) + "far.ts": "export const far = 1\n",
	} {
		repo.Write(path, content)
	}
	repo.Commit("Add awkward files")
	ann := newPerson(t, repo.Dir)
	said := ann.run("init")
	// The same again, as files that git does not track.
	untracked := gittest.New(t)
	untracked.Git("--git-dir", filepath.Join(repo.Dir, ".git"), "--work-tree", ".", "checkout", "-q", "HEAD", "--", ".")
	bo := newPerson(t, untracked.Dir)
	bo.run("init")
	graph := ann.run("graph", "export")
	if other := bo.run("graph", "export"); other != graph {
		t.Errorf("committed, the graph is:\n%s\nand untracked:\n%s", graph, other)
	}
	all := said + graph + ann.run("retrieve", "coffee")
	for _, want := range []string{
		"skipped huge.ts: larger than 2 MB", "skipped nested.ts: nested too deeply", "skipped tsconfig.json: ",
		`"name":"wide"`, `"name":"far"`, "Café au lait",
		`"from":"ping.ts#ping","to":"pong.ts#pong"`, `"from":"pong.ts#pong","to":"ping.ts#ping"`,
		`"from":"lib/my docs/ñu.ts#größe","to":"ping.ts#ping"`,
	} {
		if !strings.Contains(all, want) {
			t.Errorf("%s is not in:\n%s", want, all)
		}
	}
}
