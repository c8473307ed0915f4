package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

const capturedRule = "We only use pnpm here."

// capturing is a team of two whose requests are recorded.
type capturing struct {
	ann, bo  person
	address  string
	invite   func() string
	requests func() []string
}

func newCapturing(t *testing.T) capturing {
	t.Parallel()
	url, invite := serveGateway(t)
	address, requests := recordingProxy(t, url)
	c := capturing{newPerson(t, uploaderRepo(t).Dir), newPerson(t, uploaderRepo(t).Dir), address, invite, requests}
	c.bo.run("init", "--gateway", url, "--invite", invite(), "--name", "Bo")
	return c
}

func (c capturing) join(flags ...string) {
	c.ann.run(append([]string{"init", "--gateway", c.address, "--invite", c.invite(), "--name", "Ann"}, flags...)...)
}

// work has the hooks capture a convention, a preference, a fix and where work stopped.
func (c capturing) work(id string) {
	s := c.ann.session(id)
	s.start("startup")
	s.prompt(capturedRule + " Always run the linter before a commit, in all my repos.")
	s.bash("pnpm test", "Error: gave up after 3 tries", 1)
	s.says("The bucket needs five tries.")
	s.edit("src/upload.ts", "retry(3", "retry(5")
	s.bash("pnpm test", "ok", 0)
	s.end()
	s.none(s.hookLog())
}

func (c capturing) sentNothing() {
	c.ann.t.Helper()
	c.ann.has(strings.Join(c.requests(), ""), "!pnpm", "!linter", "!five tries", "!captured")
}

func (p person) only(t workspace.Type) workspace.Reading {
	p.t.Helper()
	items := p.items(t)
	if len(items) != 1 {
		p.t.Fatalf("want one %s, got %+v", t, items)
	}
	return items[0]
}

func (p person) fails(args ...string) string {
	p.t.Helper()
	out, err := p.command(args...).CombinedOutput()
	if err == nil {
		p.t.Errorf("memo %s succeeded:\n%s", strings.Join(args, " "), out)
	}
	return string(out)
}

func TestCapturesAreUsedHereAndSentOnlyWhenShared(t *testing.T) {
	c := newCapturing(t)
	ann := c.ann
	c.join()
	ann.run("note", "The bucket is in Ireland", "--confirm")
	c.work("s1")
	ann.must(os.RemoveAll(filepath.Join(ann.memoHome(), "copies")))

	fix, rule := ann.only(workspace.Fix), ann.only(workspace.Convention)
	ann.has(ann.run("search", "bucket"), "five tries", "Ireland")
	ann.has(ann.run("context", "make the bucket reliable"), "five tries", capturedRule, "Ireland")
	ann.has(ann.run("retrieve", "upload"), "five tries")
	ann.run("update", fix.ID, "--tag", "uploads")
	ann.has(ann.run("get", fix.ID[:8]), "created by Ann", "tagged by Ann", "uploads, captured")
	ann.session("s2").edit("src/upload.ts", "retry(5", "retry(7")
	ann.has(ann.fails("check"), fix.ID[:8])
	ann.has(ann.fails("note", "It rests on the fix", "--edge", "depends_on:"+fix.ID), "only on this machine")
	c.sentNothing()
	ann.has(strings.Join(c.requests(), ""), "!"+fix.ID, "!"+rule.ID)
	c.bo.has(c.bo.run("list"), "Ireland", "!pnpm")

	ann.has(ann.run("update", rule.ID, "--share"), rule.ID[:8]+" verified")
	c.bo.has(c.bo.run("list"), capturedRule, "!five tries")
	c.bo.run("delete", rule.ID)
	ann.none(ann.texts(workspace.Convention))
}

func TestANoteOnTheGatewaySupersedesACapture(t *testing.T) {
	c := newCapturing(t)
	c.join()
	c.work("s1")
	rule := c.ann.only(workspace.Convention)
	newer := decoded[client.Written](c.ann, "note", "We moved to yarn", "--confirm", "--supersedes", rule.ID)
	c.ann.has(c.ann.run("get", rule.ID), "superseded: replaced by "+newer.ID[:8])
	c.ann.run("update", newer.ID, "--remove-edge", "supersedes:"+rule.ID[:8])
	c.ann.has(c.ann.run("get", rule.ID), "verified")
	c.ann.has(strings.Join(c.requests(), ""), "!"+rule.ID)
}

func TestCapturesFollowARepoToItsTeamWithoutBeingSent(t *testing.T) {
	c := newCapturing(t)
	ann := c.ann
	ann.run("init")
	ann.run("note", "The bucket is in Ireland")
	c.work("s1")
	export := filepath.Join(t.TempDir(), "notes.jsonl")
	ann.must(os.WriteFile(export, []byte(ann.run("export")), 0o600))
	c.join("--copy-items")
	ann.has(ann.texts(workspace.Fix)+ann.texts(workspace.Fact), "verified private `pnpm test`", "Ireland")
	ann.has(ann.run("import", export), "Imported 0 notes")

	laptop := newPerson(t, ann.dir)
	laptop.run("init", "--gateway", c.address, "--invite", c.invite())
	laptop.run("import", export)
	laptop.has(laptop.texts(workspace.Fix), "verified private `pnpm test`")
	c.sentNothing()
}

func TestOnlyCapturedPreferencesReachOtherRepos(t *testing.T) {
	c := newCapturing(t)
	c.ann.run("init")
	c.work("s1")
	repo := uploaderRepo(t)
	repo.Git("remote", "set-url", "origin", "git@github.com:acme/other.git")
	other := c.ann.in(repo.Dir)
	other.run("init")
	other.has(other.run("context"), "Always run the linter", "!pnpm")
	other.has(other.run("profile"), "Always run the linter")
	other.none(other.run("list"))
}

func TestSyncedCapturesCanAllBeWithdrawn(t *testing.T) {
	c := newCapturing(t)
	ann := c.ann
	c.join()
	c.work("s1")
	config := filepath.Join(ann.memoHome(), "config.json")
	plain := ann.read(config)
	ann.configure(`"hooks": {"sync": true}`)
	s := ann.session("s2")
	s.prompt("Never push to main.")
	s.end()
	ann.run("update", ann.only(workspace.Convention).ID, "--share")
	laptop := newPerson(t, ann.dir).in(ann.dir, "MEMO_GATEWAY_URL="+c.address, "MEMO_API_KEY="+strings.TrimSpace(ann.run("key", "create", "--name", "laptop")))
	laptop.has(laptop.run("list"), "five tries", "Never push")
	c.bo.has(c.bo.run("list"), "!five tries", "!Never push")

	ann.has(ann.fails("captures", "withdraw"), "hooks.sync")
	ann.must(os.WriteFile(config, []byte(plain), 0o600))
	before := len(decoded[[]workspace.Reading](ann, "list"))
	if n := decoded[client.Withdrawn](ann, "captures", "withdraw").Items; n != before-1 {
		t.Errorf("it withdrew %d of %d notes, one of them shared", n, before)
	}
	if left := decoded[[]workspace.Reading](laptop, "list"); len(left) != 1 || left[0].Text != capturedRule {
		t.Errorf("the gateway still has %+v", left)
	}
	if after := len(decoded[[]workspace.Reading](ann, "list")); after != before {
		t.Errorf("this machine had %d notes, and has %d", before, after)
	}
	ann.run("update", ann.only(workspace.Fix).ID, "--share")
	c.bo.has(c.bo.run("list"), "five tries")
}

func TestDamagedCapturesAreNamedAndLeftAlone(t *testing.T) {
	ann := joined(t)
	ann.run("note", "The bucket is in Ireland")
	path, garbage := filepath.Join(ann.memoHome(), "captured.db"), strings.Repeat("not a database ", 500)
	ann.must(os.WriteFile(path, []byte(garbage), 0o600))
	out, err := ann.command("list").CombinedOutput()
	ann.must(err)
	ann.has(string(out), "Ireland", "captured.db, which holds the captured notes, is damaged")
	ann.has(ann.fails("export"), "is damaged")
	if ann.read(path) != garbage {
		t.Error("the file was changed")
	}
}
