package main

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/dbtest"
)

func TestAServedGatewayGivesANoteOnlyToItsTeam(t *testing.T) {
	t.Parallel()
	if host, _, _ := net.SplitHostPort(defaultListen); !net.ParseIP(host).IsLoopback() {
		t.Errorf("a gateway listens on %s by default", defaultListen)
	}
	ann, eve := newPerson(t, uploaderRepo(t).Dir), newPerson(t, uploaderRepo(t).Dir)
	db := dbtest.New(t)
	url, _ := serveGateway(t, "--db", db)
	keyOf := func(p person, account string) string {
		invite := decoded[struct{ Code string }](p, "gateway", "invite", "--db", db, "--account", account).Code
		p.run("init", "--gateway", url, "--invite", invite, "--name", account)
		return "Bearer " + decoded[struct{ Key string }](p, "key", "create", "--name", "script").Key
	}
	ours, theirs := keyOf(ann, "acme"), keyOf(eve, "rival")
	id := decoded[struct{ ID string }](ann, "note", "CANARY is ours", "--confirm").ID
	address := url + "/v1/workspaces/" + decoded[client.Status](ann, "status").Workspace + "/items/" + id

	for name, c := range map[string]struct {
		header http.Header
		status int
	}{
		"the team":     {http.Header{"Authorization": {ours}}, http.StatusOK},
		"no key":       {http.Header{}, http.StatusUnauthorized},
		"another team": {http.Header{"Authorization": {theirs}}, http.StatusNotFound},
		"another site": {http.Header{"Authorization": {ours}, "Origin": {"https://elsewhere.example"}}, http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		ann.must(err)
		request.Header = c.header
		response, err := http.DefaultClient.Do(request)
		ann.must(err)
		body, err := io.ReadAll(response.Body)
		ann.must(errors.Join(err, response.Body.Close()))
		if response.StatusCode != c.status || bytes.Contains(body, []byte("CANARY")) != (c.status == http.StatusOK) {
			t.Errorf("%s got %d: %s", name, response.StatusCode, body)
		}
	}
	eve.has(eve.run("list", "--json"), "!CANARY")
}
