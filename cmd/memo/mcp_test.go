package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func TestToolDefinitionsFitTheirBudget(t *testing.T) {
	t.Parallel()
	listed, err := newPerson(t, t.TempDir()).agent().ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	definitions, err := json.Marshal(listed.Tools)
	if err != nil || len(definitions) > 3300 || len(listed.Tools) == 0 {
		t.Errorf("%d tools take %d bytes: %v", len(listed.Tools), len(definitions), err)
	}
}

func TestToolErrorsSayWhatToDoNext(t *testing.T) {
	t.Parallel()
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.in(t.TempDir()).agent().expect(false, "MEMO_WORKSPACE_ID", "memo_context", `{}`)
	a := ann.agent()
	a.expect(false, "run `memo init`", "memo_context", `{}`)

	ann.run("init") // the running server picks it up
	a.expect(false, "did you mean src/upload.ts#upload?", "memo_note", `{"text": "Tried thrice", "evidence": ["src/upload.ts#uplod"]}`)
	a.expect(false, `there is no argument "privat"`, "memo_note", `{"text": "Tried thrice", "privat": true}`)
	a.expect(false, "use one of: fact", "memo_note", `{"text": "Tried thrice", "type": "rumour"}`)
	a.expect(false, "the text is empty", "memo_note", `{}`)
	a.expect(true, `evidence ["src/upload.ts#retry"]`, "memo_note", `{"text": "retry() repeats the name"}`)
	a.expect(true, "verified", "memo_note", `{"text": "Tried thrice", "evidence": "src/upload.ts#upload"}`)
}

func TestAnAgentChangesOnlyItsOwnMembersNotes(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	repo := uploaderRepo(t)
	ann, bo := newPerson(t, repo.Dir), newPerson(t, repo.Dir)
	ann.run("init", "--gateway", url, "--invite", invite(), "--name", "Ann")
	bo.run("init", "--gateway", url, "--invite", invite(), "--name", "Bo")
	anns, bos := ann.agent(), bo.agent()
	id := `"id": "` + anns.expect(true, "pending", "memo_note", `{"text": "Uploads are slow"}`)[:8] + `"`

	bos.expect(false, "dispute it", "memo_update", `{`+id+`, "done": true}`)
	bos.expect(false, "dispute it", "memo_delete", `{`+id+`}`)
	anns.expect(false, "said:", "memo_update", `{`+id+`, "confirm": true}`)
	anns.expect(true, "verified", "memo_update", `{`+id+`, "evidence": ["src/upload.ts"]}`)
	bos.expect(true, "Bo objects: not on my line", "memo_update", `{`+id+`, "dispute": "not on my line"}`)
	bos.expect(true, "disputed", "memo_search", `{"query": "slow"}`)
	corrected := bos.expect(true, "a new note of yours", "memo_update", `{`+id+`, "text": "Uploads are fast"}`)
	anns.expect(true, "replaced by "+corrected[:8], "memo_get", `{`+id+`}`)
	anns.expect(true, `text: "Uploads are slow"`, "memo_get", `{`+id+`}`)
	anns.expect(true, "deleted", "memo_delete", `{`+id+`}`)
	bos.expect(false, "there is no note", "memo_get", `{`+id+`}`)
}

func TestAPinnedWorkspaceIsServedFromOutsideTheRepo(t *testing.T) {
	t.Parallel()
	ann := newPerson(t, uploaderRepo(t).Dir)
	status := decoded[client.Status](ann, "init")
	ann.run("note", "Uploads are tried three times", "--evidence", "src/upload.ts#upload")
	ann.run("sync")

	half := ann.in(t.TempDir(), "MEMO_WORKSPACE_ID="+status.Workspace)
	half.agent().expect(false, "go together", "memo_context", `{}`)
	pinned := half.in(half.dir, "MEMO_REPO_REF=https://github.com/acme/shop.git").agent()
	pinned.expect(true, "holds in github.com/acme/shop", "memo_context", `{"task": "uploads"}`)
	pinned.expect(true, "src/upload.ts#retry", "memo_retrieve", `{"query": "retry"}`)
	pinned.expect(true, "pending", "memo_note", `{"text": "It repeats", "evidence": ["src/upload.ts#retry"]}`)
}

func TestTheServerFinishesItsLastCallAndExitsWhenStdinCloses(t *testing.T) {
	t.Parallel()
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init")
	cmd := ann.command("mcp")
	cmd.Env = ann.env[:1] // HOME alone
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"memo_note","arguments":{"text":"Last words","evidence":["src/upload.ts#upload"]}}}
`)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		if !json.Valid([]byte(line)) {
			t.Errorf("stdout has more than the protocol: %q", line)
		}
	}
	if got := decoded[[]workspace.Reading](ann, "list"); len(got) != 1 || got[0].State != workspace.Verified || got[0].Pins[0].Dirty {
		t.Errorf("the note is %+v; the server said:\n%s", got, out)
	}
}

func TestTheServerSyncsWhenHeadMoves(t *testing.T) {
	t.Parallel()
	repo := uploaderRepo(t)
	ann := newPerson(t, repo.Dir)
	ann.run("init")
	a := ann.agent()
	repo.Write("src/more.ts", "export const more = 1;\n")
	repo.Commit("Add more")
	for deadline := time.Now().Add(time.Minute); decoded[client.Status](ann, "status").Graph == nil; {
		if a.expect(true, "src/more.ts", "memo_retrieve", `{"query": "more"}`); time.Now().After(deadline) {
			t.Fatal("the new commit was never synced")
		}
	}
}
