package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/gittest"
)

// overheard is a team's gateway that keeps every request that it gets.
type overheard struct {
	*httptest.Server
	db string

	mu       sync.Mutex
	requests bytes.Buffer
}

func overhear(t *testing.T) *overheard {
	o := &overheard{db: dbtest.New(t)}
	g, err := gateway.Open(t.Context(), gateway.Options{DB: o.db})
	if err != nil {
		t.Fatal(err)
	}
	o.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := httputil.DumpRequest(r, true)
		o.mu.Lock()
		fmt.Fprintf(&o.requests, "%s\n", request)
		o.mu.Unlock()
		g.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		o.Close()
		_ = g.Close()
	})
	return o
}

// heard returns the requests since it was last called.
func (o *overheard) heard() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.requests.Reset()
	return o.requests.String()
}

// wantOnlyLists fails if the gateway has heard more than requests for its list of repos.
func (o *overheard) wantOnlyLists(t *testing.T, after string) {
	t.Helper()
	heard := o.heard()
	lists := strings.Count(heard, "GET /v1/workspaces HTTP") + strings.Count(heard, "GET /healthz HTTP")
	if lists != strings.Count(heard, " HTTP/1.1") || strings.Contains(heard, "Memo-Repo") {
		t.Errorf("after %s the gateway heard:\n%s", after, heard)
	}
}

func (o *overheard) admit(p person) person {
	p.run("init", "--gateway", o.URL, "--invite", strings.TrimSpace(p.run("gateway", "invite", "--db", o.db, "--account", "acme")))
	o.heard()
	return p
}

// repoAt makes a repo with one commit that no other has.
func repoAt(t *testing.T, remote string) *gittest.Repo {
	repo := gittest.New(t)
	repo.Write("a.ts", "export function a() { return 1 }\n")
	repo.Commit("Start " + repo.Dir)
	if remote != "" {
		repo.Git("remote", "add", "origin", remote)
	}
	return repo
}

// says runs a command, and checks its exit status and a part of its output.
func (p person) says(status int, want string, args ...string) {
	p.t.Helper()
	cmd := p.command(args...)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), want) {
		p.t.Fatalf("memo %s: want exit status %d and %q; got %d:\n%s", strings.Join(args, " "), status, want, cmd.ProcessState.ExitCode(), out)
	}
}

func (p person) wantGateway(want string) {
	p.t.Helper()
	if got := decoded[client.Status](p, "status").Gateway; got != want {
		p.t.Fatalf("the clone is on %s; want %s", got, want)
	}
}

func TestARepoThatIsNotTheTeamsStaysOnThisMachine(t *testing.T) {
	t.Parallel()
	team := overhear(t)
	shop := repoAt(t, "git@github.com:acme/shop.git")
	ann := team.admit(newPerson(t, shop.Dir))
	team.admit(ann.in(repoAt(t, "/srv/git/billing.git").Dir))
	shop.Commit("Wire memo")
	fork := shop.Clone() // whose instructions hint at the gateway
	fork.Git("remote", "set-url", "origin", "git@github.com:ann/shop.git")

	dirs := []string{fork.Dir}
	for _, remote := range []string{"git@github.com:me/side-project.git", "", "/srv/git/diary.git", "https://gitlab.com/acme/shop", "git@github.com:acme-fans/shop"} {
		dirs = append(dirs, repoAt(t, remote).Dir)
	}
	for _, dir := range dirs {
		here := ann.in(dir)
		here.says(0, team.URL, "init", "--dry-run")
		here.says(1, "", "pipeline", "remove")
		here.says(1, "memo init", "doctor")
		here.says(0, "\n  memo init --gateway "+team.URL+"\n", "init")
		here.run("note", "My own plan", "--evidence", "a.ts#a")
		here.wantGateway(client.LocalGateway)
		team.wantOnlyLists(t, "init in "+dir)
	}

	sdk, err := client.Init(t.Context(), client.Options{
		Dir: repoAt(t, "git@github.com:me/sdk").Dir, Getenv: func(name string) string { return map[string]string{"MEMO_HOME": ann.memoHome()}[name] },
	}, client.Joining{})
	ann.must(err)
	if ann.must(sdk.Close()); sdk.Gateway() != client.LocalGateway {
		t.Errorf("the SDK joined %s", sdk.Gateway())
	}
	team.wantOnlyLists(t, "the SDK's Init")

	ann.in(fork.Dir).run("init", "--gateway", team.URL)
	ann.in(fork.Dir).wantGateway(team.URL)

	team.Close()
	ann.in(repoAt(t, "git@github.com:me/offline").Dir).says(0, "could not be listed", "init")
}

func TestATerminalAsksBeforeSharingARepo(t *testing.T) {
	t.Parallel()
	team := overhear(t)
	ann := team.admit(newPerson(t, repoAt(t, "git@github.com:acme/shop.git").Dir))
	for _, c := range [][2]string{{"\n", client.LocalGateway}, {"y\n", team.URL}} {
		here := ann.in(repoAt(t, "git@github.com:me/side-project.git").Dir)
		talk := here.talkTo("init")
		talk.answer(team.URL+"? [y/N]", "")
		team.wantOnlyLists(t, "the question")
		talk.answer("", c[0])
		talk.ends(0, "Joined")
		here.wantGateway(c[1])
	}
}

func TestATeamsRepoFindsItsGatewayAmongSeveral(t *testing.T) {
	t.Parallel()
	work, club := overhear(t), overhear(t)
	work.admit(newPerson(t, repoAt(t, "git@github.com:partner/tool.git").Dir))
	ann := work.admit(newPerson(t, repoAt(t, "git@github.com:acme/shop.git").Dir))
	club.admit(ann.in(repoAt(t, "git@github.com:club/site.git").Dir))
	for _, remote := range []string{"https://github.com/partner/tool", "git@github.com:acme/blog"} {
		here := ann.in(repoAt(t, remote).Dir)
		if got := decoded[client.Status](here, "init", "--dry-run").Gateway; got != work.URL {
			t.Errorf("%s would join %q", remote, got)
		}
		work.wantOnlyLists(t, "a dry run")
		here.run("init")
		here.wantGateway(work.URL)
		club.wantOnlyLists(t, "init in "+remote)
		here.run("uninit")
		here.run("init")
		here.wantGateway(work.URL)
		work.heard()
	}
}

func TestAJoinedFolderThatBecomesAnotherRepoSendsNothing(t *testing.T) {
	t.Parallel()
	team := overhear(t)
	shop := repoAt(t, "git@github.com:acme/shop.git")
	ann := team.admit(newPerson(t, shop.Dir))
	ann.run("note", "A team's note", "--evidence", "a.ts#a")
	running := ann.agent()
	running.expect(true, "A team's note", "memo_context", `{"task": "note"}`)

	shop.Git("remote", "set-url", "origin", "git@github.com:newco/shop.git")
	running.expect(false, "origin has changed", "memo_note", `{"text": "Mine"}`)
	_ = running.Close()
	ann.run("worker")
	team.heard()
	ann.says(1, "origin has changed", "sync")
	ann.says(1, "origin has changed", "note", "Mine")
	ann.says(0, "--gateway "+team.URL+" --keep-workspace", "init")
	ann.wantGateway(client.LocalGateway)
	team.wantOnlyLists(t, "a change of origin")
	ann.run("init", "--gateway", team.URL, "--keep-workspace")
	ann.says(0, "A team's note", "list")

	// Neither repo has a remote, so only their history tells them apart.
	scratch := repoAt(t, "")
	here := ann.in(scratch.Dir)
	here.run("init", "--gateway", team.URL)
	team.heard()
	ann.must(os.RemoveAll(filepath.Join(scratch.Dir, ".git")))
	scratch.Git("init", "-q")
	scratch.Commit("Another repo")
	here.says(1, "memo init", "sync")
	here.run("init")
	here.wantGateway(client.LocalGateway)
	team.wantOnlyLists(t, "another repo took the folder")
}

func TestVariablesInAShellsProfileSendNothingFromOtherRepos(t *testing.T) {
	t.Parallel()
	team := overhear(t)
	shop := repoAt(t, "git@github.com:acme/shop.git")
	ann := team.admit(newPerson(t, shop.Dir))
	status := decoded[client.Status](ann, "status")
	key := "MEMO_API_KEY=" + decoded[struct{ Key string }](ann, "key", "create", "--name", "profile").Key
	url := "MEMO_GATEWAY_URL=" + team.URL
	side := repoAt(t, "git@github.com:me/side-project.git").Dir
	team.heard()

	startSession := func(p person) {
		payload := fmt.Sprintf(`{"session_id": "s", "source": "startup", "cwd": %q}`, p.dir)
		p.feed(payload, "hook", "SessionStart")
		p.feed(payload, "statusline")
		p.run("worker")
	}
	for _, p := range []person{ann.in(side, url, key), newPerson(t, side).in(side, url, key)} {
		p.agent().expect(false, "nothing about it was sent", "memo_context", `{"task": "my plan"}`)
		startSession(p)
		p.says(1, "memo init --local", "sync")
		team.wantOnlyLists(t, "a session with MEMO_GATEWAY_URL")
	}
	startSession(ann.in(side, "MEMO_WORKSPACE_ID="+status.Workspace, "MEMO_REPO_REF="+status.Repo))
	team.wantOnlyLists(t, "a session with a pinned workspace")

	ann.in(side, key).run("init")
	for _, p := range []person{ann.in(side, key), ann.in(side, url, key)} {
		p.run("note", "My own plan", "--evidence", "a.ts#a")
		p.wantGateway(client.LocalGateway)
	}
	team.wantOnlyLists(t, "work in a local clone")

	// A repo of the team's needs no init, and a job may add one.
	ann.in(repoAt(t, "https://github.com/acme/shop").Dir, url, key).wantGateway(team.URL)
	job := repoAt(t, "https://github.com/partner/tool").Dir
	newPerson(t, job).in(job, url, key).says(0, "1 symbol", "sync")
}

func TestARepoThatWasSharedByMistakeCanBeTakenBack(t *testing.T) {
	t.Parallel()
	team, side := overhear(t), repoAt(t, "git@github.com:me/side-project.git")
	ann := team.admit(newPerson(t, side.Dir))
	ann.run("note", "My own plan", "--evidence", "a.ts#a")
	shared, notes := decoded[client.Status](ann, "status"), ann.run("export")
	ann.run("init", "--local")
	ann.feed(notes, "import", "-")
	ann.run("gateway", "erase", "--db", team.db, "--workspace", shared.Workspace, "--yes")
	ann.has(ann.run("list", "--state", "verified"), "My own plan")
	ann.has(ann.run("gateway", "export", "--db", team.db, "--account", "acme"), "!My own plan", "!a.ts")

	team.heard()
	ann.in(repoAt(t, "git@github.com:me/side-project.git").Dir).run("init")
	team.wantOnlyLists(t, "init in another clone of it")
}

func TestAnErasedRepoDoesNotVouchForItsOwnersOthers(t *testing.T) {
	t.Parallel()
	team := overhear(t)
	ann := team.admit(newPerson(t, repoAt(t, "git@github.com:acme/shop.git").Dir))
	side := ann.in(repoAt(t, "git@github.com:ann/side.git").Dir)
	side.run("init", "--gateway", team.URL)
	ann.run("gateway", "erase", "--db", team.db, "--yes", "--workspace", decoded[client.Status](side, "status").Workspace)
	team.heard()
	ann.in(repoAt(t, "git@github.com:ann/diary.git").Dir).run("init")
	team.wantOnlyLists(t, "init in another of that owner's")
}
