package gateway_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func TestHeaders(t *testing.T) {
	ann, _ := team(t)
	for _, c := range []struct {
		header, value string
		want          api.ErrorCode
	}{
		{"Origin", "https://elsewhere.example", api.Forbidden},
		{"Origin", "http://example.com:8080", api.Forbidden},
		{"Origin", "null", api.Forbidden},
		{"Origin", "https://example.com", ""}, // the request's own host
		{protocol.ProtocolHeader, "0", api.UpgradeRequired},
		{protocol.ProtocolHeader, "99", api.UpgradeRequired},
		{protocol.ProtocolHeader, "one", api.Invalid},
		{protocol.ProtocolHeader, "1", ""},
		{"Authorization", "bearer  " + ann.key, ""},
		{"Authorization", "Basic " + ann.key, api.Unauthorized},
		{"Authorization", "Bearer ", api.Unauthorized},
		{protocol.RepoHeader, "%zz", api.Invalid},
	} {
		r := ann.request("GET W/items", nil)
		r.Header.Set(c.header, c.value)
		equal(t, c.header+": "+c.value, errorCode(t, ann.serve(r)), c.want)
	}
}

func TestHealthAnswersAClientOfAnyVersion(t *testing.T) {
	u := newWorld(t).nobody()
	r := u.request("GET /healthz", nil)
	r.Header.Set(protocol.ProtocolHeader, "99")
	equal(t, "health", decode[protocol.Health](t, u.serve(r)), protocol.Health{Status: "ok", Protocol: protocol.Protocol})
}

func TestBadRequestsGetTheOneErrorShape(t *testing.T) {
	ann, _ := team(t)
	for _, c := range []struct {
		target string
		body   any
		code   api.ErrorCode
		words  string
	}{
		{"GET /v1/nothing", nil, api.NotFound, "no such route"},
		{"PUT W/items", nil, api.WrongMethod, "POST or GET"},
		{"POST W/items", "", api.Invalid, "body is not valid"},
		{"POST W/items", `{"items": [`, api.Invalid, "body is not valid"},
		{"POST W/items", `{"items": 3}`, api.Invalid, `"items" cannot be a JSON number`},
		{"POST W/items", `{"items": [null]}`, api.Invalid, "32 lower-case hex digits"},
		{"POST W/items", batch(item("fine"), item(" ")), api.Invalid, "note 2: the text is empty"},
		{"POST W/items", batch(make([]workspace.Item, protocol.MaxBatch+1)...), api.TooLarge, "3000"},
		{"POST W/items", batch(item("big", func(it *workspace.Item) { it.Rejection = strings.Repeat("no ", 100_000) })), api.TooLarge, "limit"},
		{"POST W/servings", `{"items": [` + strings.Repeat("{},", 10_000) + `{}]}`, api.TooLarge, "JSON objects"},
		{"GET W/items?limit=-1", nil, api.Invalid, "limit"},
		{"GET W/items?cursor=x", nil, api.Invalid, "cursor"},
		{"GET W/changes?after=x", nil, api.Invalid, "after"},
		{"GET W/items/zz", nil, api.Invalid, "hex digits"},
		{"GET /v1/bindings/current", nil, api.Invalid, "empty"},
		{"POST /v1/invites", api.NewCode{TTLSeconds: 1 << 62}, api.Invalid, "365 days"},
		{"POST /v1/keys", api.NewKey{Name: "a\nb"}, api.Invalid, "one line"},
	} {
		mentions(t, ann.refused(c.code, c.target, c.body), c.words)
	}
	equal(t, "items", ann.texts(), nil)
}

type endlessSpaces struct{}

func (endlessSpaces) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestABodyWithoutEndIsRefused(t *testing.T) {
	u := newWorld(t).nobody()
	r := u.request("POST /v1/invites/redeem", nil)
	r.Body, r.ContentLength = io.NopCloser(endlessSpaces{}), -1
	equal(t, "status", u.serve(r).Code, http.StatusRequestEntityTooLarge)
}

func TestSecretsAreInNoFileOrLog(t *testing.T) {
	ann, _ := team(t)
	invite := call[api.Code](ann, "POST /v1/invites", api.NewCode{}).Secret
	join := call[api.Code](ann, "POST W/join-codes", api.NewCode{}).Secret
	token := "ghp_" + strings.Repeat("aB3x9Z", 6)
	note := ann.note("deploy with " + token)
	ann.patch(note.ID, api.ItemPatch{Dispute: new("it is " + token), Agent: token})
	ann.do("POST W/reports", protocol.Report{ReportHead: protocol.ReportHead{Commit: "c"}, Verdicts: []protocol.Verdict{{ID: note.ID, Revision: 2, Reason: token}}})
	moved := item("moved")
	ann.do("POST W/imports", protocol.Import{Items: []workspace.Item{moved}, History: map[string][]api.Event{moved.ID: {{Detail: token}}}})
	ann.in("https://ann:hunter2pass@example.com/acme/other.git")
	if words := ann.refused(api.NotFound, "DELETE /v1/keys/"+ann.key, nil); strings.Contains(words, ann.key) {
		t.Errorf("the error repeats the key: %s", words)
	}

	for prefix, secret := range map[string]string{"memo_key_": ann.key, "memo_inv_": invite, "memo_join_": join, "ghp_": token, "hunter": "hunter2pass"} {
		if rest, ok := strings.CutPrefix(secret, prefix); !ok || ann.onDisk(rest) || strings.Contains(ann.log.String(), rest) {
			t.Errorf("%s is misspelled, stored or logged", secret)
		}
	}
	if !ann.onDisk("deploy with") || strings.Contains(ann.log.String(), "deploy with") {
		t.Error("the item's text should be stored, and not logged")
	}
	mentions(t, ann.log.String(), `route="POST /v1/workspaces/{workspace}/items"`)
}

func TestARouteThatMemoExpectsAndTheGatewayLacksNamesTheUpgrade(t *testing.T) {
	ann, _ := team(t)
	for _, target := range []string{"GET /v1/later", "PUT /v1/me"} {
		r := ann.request(target, nil)
		r.Header.Set(protocol.ProtocolHeader, "1")
		mentions(t, ann.serve(r).Body.String(), "upgrade the older")
	}
}
