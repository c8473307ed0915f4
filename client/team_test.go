package client_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
)

func optionsIn(dir, memoHome string) client.Options {
	return client.Options{Dir: dir, Getenv: func(name string) string { return map[string]string{"MEMO_HOME": memoHome}[name] }}
}

func TestWorkOnAWorkspaceSaysSoWhenThereIsNone(t *testing.T) {
	ctx := t.Context()
	memo, err := client.Connect(ctx, optionsIn(t.TempDir(), t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	defer memo.Close()
	if members, err := memo.Members(ctx); err != nil || len(members) != 1 {
		t.Errorf("the account has %v: %v", members, err)
	}
	errs := map[string]error{}
	_, errs["CreateBundle"] = memo.CreateBundle(ctx, api.NewBundle{})
	_, errs["ImportBundle"] = memo.ImportBundle(ctx, &api.Bundle{}, false)
	_, errs["Export"] = memo.Export(ctx, io.Discard)
	_, errs["Import"] = memo.Import(ctx, new(bytes.Buffer))
	_, errs["BringItems"] = memo.BringItems(ctx)
	for method, err := range errs {
		if err == nil || !strings.Contains(err.Error(), "needs a workspace") {
			t.Errorf("%s: %v", method, err)
		}
	}
}

func TestABundleCarriesNoOnesWordAndNoCycle(t *testing.T) {
	ctx := t.Context()
	repo := gittest.New(t)
	repo.Write("deploy.yml", "replicas: 3\n")
	repo.Commit("Deploy")
	memo, err := client.Init(ctx, optionsIn(repo.Dir, t.TempDir()), client.Joining{})
	if err != nil {
		t.Fatal(err)
	}
	defer memo.Close()

	const quote, ran, said = `deploy.yml:"replicas: 3"`, "ran:npm test", `said:"we only use pnpm"`
	id := func(digit string) string { return strings.Repeat(digit, 32) }
	cases := []struct {
		id               string
		evidence, retire []string
		want             workspace.State
	}{
		{id("1"), []string{"item:" + id("2")}, nil, workspace.Verified}, // it cites a later one
		{id("2"), []string{quote, ran}, []string{ran}, workspace.Verified},
		{id("3"), []string{said}, []string{said}, workspace.Pending},
		{id("4"), nil, nil, workspace.Pending},
		{id("5"), []string{"item:" + id("4")}, nil, workspace.Pending},
		{id("6"), []string{"item:" + id("f")}, nil, workspace.Pending}, // left out of the bundle
	}
	b := &api.Bundle{BundleInfo: api.BundleInfo{ID: id("b"), Workspace: "elsewhere"}}
	for _, c := range cases {
		pins := slices.Repeat([]workspace.Pin{{Version: workspace.PinVersion}}, len(c.evidence))
		b.Contents = append(b.Contents, workspace.Item{
			ID: c.id, Text: "Note " + c.id[:1] + " on npm test", Author: "Ann", ConfirmedBy: "Ann",
			Proof: workspace.Proof{Gate: workspace.GateAccepted, Evidence: c.evidence, Pins: pins},
		})
	}
	if _, err := memo.As(client.Agent{Unattended: true}).ImportBundle(ctx, b, true); err == nil {
		t.Error("an agent vouched for a bundle")
	}

	cyclic := &api.Bundle{BundleInfo: b.BundleInfo, Contents: slices.Clone(b.Contents)}
	cyclic.Contents[3].Proof = workspace.Proof{Gate: workspace.GateAccepted, Evidence: []string{"item:" + id("5")}, Pins: make([]workspace.Pin, 1)}
	if _, err := memo.ImportBundle(ctx, cyclic, false); err == nil || !strings.Contains(err.Error(), "cycle") {
		t.Errorf("a bundle whose notes rest on each other: %v", err)
	}

	if imported, err := memo.ImportBundle(ctx, b, false); err != nil || imported.Items != len(cases) {
		t.Fatalf("imported %+v: %v", imported, err)
	}
	readings, err := memo.List(ctx, client.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		r := readings[slices.IndexFunc(readings, func(r workspace.Reading) bool { return r.Lineage.Item == c.id })]
		if r.State != c.want || r.ConfirmedBy != "" || !slices.Equal(r.Lineage.Evidence, c.retire) {
			t.Errorf("%v landed %s (%s), confirmed by %q, with %v in its lineage", c.evidence, r.State, r.Reason, r.ConfirmedBy, r.Lineage.Evidence)
		}
	}
}
