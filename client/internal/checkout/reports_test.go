package checkout_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/protocol"
)

// post calls the gateway as the member, past the client and its checks.
func (m *member) post(route string, body any) {
	m.t.Helper()
	status, saved := must(m.memo.Status(m.t.Context())), must(home.Load(m.env["MEMO_HOME"])).Gateways[m.url]
	request := httptest.NewRequest(http.MethodPost, "/v1/workspaces/"+status.Workspace+route, bytes.NewReader(must(json.Marshal(body))))
	request.Header.Set("Authorization", "Bearer "+saved.Keys[saved.Member])
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(protocol.RepoHeader, status.Repo)
	response := httptest.NewRecorder()
	if m.gateway.ServeHTTP(response, request); response.Code >= 300 {
		m.t.Fatalf("%s: %d %s", route, response.Code, response.Body)
	}
}

// withoutClone is the member in a folder with no code, on a pinned workspace.
func (m *member) withoutClone() *member {
	status, away := must(m.memo.Status(m.t.Context())), *m
	away.env = map[string]string{"MEMO_HOME": m.env["MEMO_HOME"], "MEMO_WORKSPACE_ID": status.Workspace, "MEMO_REPO_REF": status.Repo}
	opts := away.options()
	opts.Dir = m.t.TempDir()
	away.memo = must(client.Open(m.t.Context(), opts))
	m.t.Cleanup(func() { _ = away.memo.Close() })
	return &away
}

func TestAReaderWithoutTheCodeGoesByTheDefaultBranch(t *testing.T) {
	ann := newShop(t)
	behind, reader := ann.join("Bob"), ann.withoutClone()
	id, unmerged := ann.note(cartTotal), ann.startFeature()[0]
	reader.sees(unmerged, "verified: *by its writer's check")

	// Neither the branch nor the edit is the default branch.
	ann.replace(cartFile, "length", "length + 1")
	ann.sync()
	reader.sees(id, "verified: holds in ")
	reader.sees(unmerged, "elsewhere: it has not reached the default branch")

	ann.Git("checkout", "-qB", "main")
	breaking := ann.push()
	ann.sync()
	behind.sync()
	reader.sees(id, "stale: *Cart.total changed in "+breaking[:7])
	reader.sees(unmerged, "verified: holds in ")

	ann.update(id, client.Change{Repin: true})
	behind.sync()
	reader.sees(id, "verified")
}

func TestEvidenceWrittenWithoutACloneWaitsForOne(t *testing.T) {
	ann := newShop(t)
	away := ann.withoutClone()
	id := away.write(client.Note{Evidence: []string{cartTotal}, Confirm: true}).ID
	ann.sees(id, "pending: its evidence has not been checked")
	ann.update(id, client.Change{Repin: true})
	away.sees(id, "verified")
	away.refuses(id, client.Change{Text: new("Other words")}, "outside a clone")
}
