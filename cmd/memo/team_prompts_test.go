package main

import (
	"reflect"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// personWithANote has run init in a repo, and written one shared note.
func personWithANote(t *testing.T) person {
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init")
	ann.run("note", "Uploads are tried three times", "--evidence", "src/upload.ts#upload")
	return ann
}

func guidedSteps() [][2]string {
	return [][2]string{
		{"Name of the pipeline:", "shop\n"},
		{"Repo 1:", ".\n"},
		{"environment", "dev\n"},
		{"Repo 2:", "git@github.com:acme/shop-prod.git\n"},
		{"environment", "\n"},
		{"Repo 3:", "\n"},
		{"its 1 note will stay there", ""},
		{"Move 1 repo", "y\n"},
		{"Copy the 1 earlier note", "y\n"},
		{"Create the pipeline?", "yes\n"},
	}
}

func TestTheGuidedSetupCreatesWhatWasAgreed(t *testing.T) {
	t.Parallel()
	ann := personWithANote(t)
	ann.run("pipeline", "create", "taken", "--repo", "github.com/acme/other")
	d := ann.talkTo("pipeline", "create")
	d.answer("Name of the pipeline:", "taken\n")
	d.answer("already a pipeline named taken", "")
	for _, step := range guidedSteps() {
		if step[0] == "Repo 2:" {
			d.answer("Repo 2:", "https://GitHub.com/acme/shop\n")
			d.answer("github.com/acme/shop is already listed", "")
			d.answer("Repo 2:", "https://\n")
			d.answer("give a URL such as", "")
		}
		d.answer(step[0], step[1])
	}
	d.ends(0, "1 note copied")

	want := []api.PipelineRepo{{Repo: "github.com/acme/shop", Environment: "dev"}, {Repo: "github.com/acme/shop-prod"}}
	if got := decoded[[]api.Pipeline](ann, "pipeline", "list")[0].Repos; !reflect.DeepEqual(got, want) {
		t.Errorf("the pipeline has %v, want %v", got, want)
	}
	if got := decoded[client.Status](ann, "status"); got.Pipeline != "shop" || got.Items != 1 {
		t.Errorf("the clone is at %+v", got)
	}
}

func TestLeavingTheGuidedSetupChangesNothing(t *testing.T) {
	t.Parallel()
	ann := personWithANote(t)
	before := ann.run("workspace", "list", "--json") + ann.run("status", "--json")
	steps := guidedSteps()
	leave := func(at int, keys string) {
		d := ann.talkTo("pipeline", "create")
		for _, step := range steps[:at] {
			d.answer(step[0], step[1])
		}
		d.answer(steps[at][0], keys)
		d.ends(1, "nothing has changed")
	}
	for at := range steps {
		leave(at, ctrlC)
	}
	leave(3, ctrlD)
	leave(7, "n\n")
	leave(len(steps)-1, "\n")
	if after := ann.run("workspace", "list", "--json") + ann.run("status", "--json"); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestPublishingOnATerminalWaitsForAYes(t *testing.T) {
	t.Parallel()
	ann := personWithANote(t)
	for bundles, keys := range []string{"\n", "y\n"} {
		d := ann.talkTo("cro", "export", "--publish")
		d.answer("Uploads are tried three times", "")
		d.answer("Publish them?", keys)
		d.ends(1-bundles, "")
		if got := decoded[[]api.BundleInfo](ann, "cro", "list"); len(got) != bundles {
			t.Errorf("after %q there are the bundles %v", keys, got)
		}
	}
}

func TestInitAsksWhetherARenamedRemoteKeepsItsWorkspace(t *testing.T) {
	t.Parallel()
	repo := uploaderRepo(t)
	ann := newPerson(t, repo.Dir)
	before := decoded[client.Status](ann, "init")
	repo.Git("remote", "set-url", "origin", "git@github.com:acme/store.git")
	d := ann.talkTo("init")
	d.answer("Is it the same repo", ctrlC)
	d.ends(1, "interrupted")
	d = ann.talkTo("init")
	d.answer("Is it the same repo", "\n")
	d.ends(0, "Joined github.com/acme/store")
	if got := decoded[client.Status](ann, "status"); got.Workspace != before.Workspace {
		t.Errorf("the workspace went from %s to %s", before.Workspace, got.Workspace)
	}
}

func TestJoiningATeamAsksWhetherToBringNotesAlong(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	for notes, keys := range []string{"n\n", "y\n"} {
		ann := personWithANote(t)
		d := ann.talkTo("init", "--gateway", url, "--invite", invite())
		d.answer("Bring them to "+url, keys)
		d.ends(0, "Joined")
		if got := decoded[[]workspace.Reading](ann, "list", "--state", "verified"); len(got) != notes {
			t.Errorf("after %q the team has %v", keys, got)
		}
	}
}

func TestShuttingYourselfOutTakesAYes(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init", "--gateway", url, "--invite", invite(), "--name", "Ann")
	for _, args := range [][]string{{"member", "remove", "ann"}, {"key", "revoke", "ann"}} {
		d := ann.talkTo(args...)
		d.answer("Shut yourself out?", "\n")
		d.ends(1, "nothing was changed")
	}
	d := ann.talkTo("key", "revoke", "ann")
	d.answer("Shut yourself out?", "y\n")
	d.ends(0, "Revoked Ann's key")
}
