package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/gateway/api"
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

func (a *agent) call(ctx context.Context, method, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	if path[0] != '/' {
		path = "/v1/workspaces/" + a.workspace + "/" + path
	}
	if in == nil {
		body = nil
	}
	request, err := http.NewRequestWithContext(ctx, method, a.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+a.key)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(api.RepoHeader, url.PathEscape(a.repo))
	response, err := a.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %.300s", method, path, response.Status, body)
	}
	if err != nil || out == nil {
		return err
	}
	return json.Unmarshal(body, out)
}

func (a *agent) writeNote(ctx context.Context) error {
	a.written++
	return a.call(ctx, http.MethodPost, "items", api.NewItems{Operation: workspace.NewID(), Items: []workspace.Item{a.note(a.session)}}, nil)
}

// readLens gathers candidates, and reports the first as served.
func (a *agent) readLens(ctx context.Context) error {
	const served = 10
	var found struct {
		Hits []struct{ Item struct{ ID string } }
	}
	gather := api.Gather{Task: a.task(), Matches: matches, Standing: standing, Near: map[string]float64{a.file(): 1, a.file(): 0.5}}
	if err := a.call(ctx, http.MethodPost, "candidates", gather, &found); err != nil || len(found.Hits) < served {
		return cmp.Or(err, fmt.Errorf("a lens had only %d candidates", len(found.Hits)))
	}
	serving := api.Serving{Session: a.session}
	for _, hit := range found.Hits[:served] {
		serving.Items = append(serving.Items, api.ServedItem{ID: hit.Item.ID, State: workspace.Verified, OnTask: true})
	}
	return a.call(ctx, http.MethodPost, "servings", serving, nil)
}

// followFeed fetches what the others have written since the last time.
func (a *agent) followFeed(ctx context.Context) (err error) {
	for more := true; more && err == nil; more = a.feed.More {
		err = a.call(ctx, http.MethodGet, fmt.Sprintf("changes?after=%d&epoch=%s", a.feed.Seq, a.feed.Epoch), nil, &a.feed)
	}
	return err
}

func (a *agent) callBare(ctx context.Context) error {
	var found []struct{ ID string }
	err := a.call(ctx, http.MethodPost, "/", bareRequest{a.note(a.session), a.task()}, &found)
	if err == nil && len(found) == 0 && !setup.Quick { // a small store may lack a task's words
		return errors.New("the bare handler found nothing")
	}
	return err
}

func (a *agent) countItems(ctx context.Context) (int, error) {
	var w api.Workspace
	err := a.call(ctx, http.MethodGet, "/v1/workspaces/"+a.workspace, nil, &w)
	return w.Items, err
}
