package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// What a lens of the default budget asks for.
const matches, standing = 50, 25

// An agent makes the calls that memo's client does, without a checkout.
type agent struct {
	author
	client                    *http.Client
	url, key, repo, workspace string
	session                   string
	feed                      struct {
		Seq   int64
		Epoch string
		More  bool
	}
	written int
}

func (a *agent) call(ctx context.Context, method, path string, in, out any) {
	var body []byte
	if in != nil {
		body = must.Get(json.Marshal(in))
	}
	if path[0] != '/' {
		path = "/v1/workspaces/" + a.workspace + "/" + path
	}
	request := must.Get(http.NewRequestWithContext(ctx, method, a.url+path, bytes.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+a.key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(protocol.RepoHeader, url.PathEscape(a.repo))
	response, err := a.client.Do(request)
	must.Do(err)
	defer response.Body.Close()
	body = must.Get(io.ReadAll(response.Body))
	must.Hold(response.StatusCode == http.StatusOK, "%s %s: %s: %.300s", method, path, response.Status, body)
	if out != nil {
		must.Do(json.Unmarshal(body, out))
	}
}

func (a *agent) writeNote(ctx context.Context) {
	a.written++
	a.call(ctx, http.MethodPost, "items", protocol.NewItems{Operation: workspace.NewID(), Items: []workspace.Item{a.note(a.session)}}, nil)
}

// readLens gathers candidates, and reports the first as served.
func (a *agent) readLens(ctx context.Context) {
	const served = 10
	var found struct {
		Hits []struct{ Item struct{ ID string } }
	}
	gather := protocol.Gather{Task: a.task(), Matches: matches, Standing: standing, Near: map[string]float64{a.file(): 1, a.file(): 0.5}}
	a.call(ctx, http.MethodPost, "candidates", gather, &found)
	must.Hold(len(found.Hits) >= served, "a lens had only %d candidates", len(found.Hits))
	serving := protocol.Serving{Session: a.session}
	for _, hit := range found.Hits[:served] {
		serving.Items = append(serving.Items, protocol.ServedItem{ID: hit.Item.ID, State: workspace.Verified, OnTask: true})
	}
	a.call(ctx, http.MethodPost, "servings", serving, nil)
}

// followFeed fetches what the others have written since the last time.
func (a *agent) followFeed(ctx context.Context) {
	for more := true; more; more = a.feed.More {
		a.call(ctx, http.MethodGet, fmt.Sprintf("changes?after=%d&epoch=%s", a.feed.Seq, a.feed.Epoch), nil, &a.feed)
	}
}

func (a *agent) callBare(ctx context.Context) {
	var found []struct{ ID string }
	a.call(ctx, http.MethodPost, "/", bareRequest{a.note(a.session), a.task()}, &found)
	must.Hold(len(found) > 0 || setup.Quick, "the bare handler found nothing") // a small store may lack a task's words
}

func (a *agent) countItems(ctx context.Context) int {
	var w api.Workspace
	a.call(ctx, http.MethodGet, "/v1/workspaces/"+a.workspace, nil, &w)
	return w.Items
}
