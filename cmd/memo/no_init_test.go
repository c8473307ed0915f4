package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

// shopWithNotes returns a bare remote that has one note.
func shopWithNotes(t *testing.T) (url string) {
	url = bareShop(t)
	ann := cloneAs(t, "Ann", url)
	ann.run("init", "--in-repo")
	ann.noteOn("tax.ts#tax", "Tax is rounded for each line")
	ann.share()
	return url
}

// stamps tells whether anything under a folder has changed.
func (p person) stamps(dir string) (all string) {
	p.must(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			all += fmt.Sprintln(path, info.Size(), info.ModTime())
		}
		return err
	}))
	return all
}

// withHome replaces HOME, or unsets it if that is empty.
func (p person) withHome(home string) person {
	p.env = slices.DeleteFunc(slices.Clone(p.env), func(variable string) bool { return strings.HasPrefix(variable, "HOME=") })
	if home != "" {
		p.env = append(p.env, "HOME="+home)
	}
	return p.in(p.dir, "TMPDIR="+p.t.TempDir())
}

func TestACloneIsReadWithNoInitAndNoHome(t *testing.T) {
	t.Parallel()
	remote := shopWithNotes(t)
	for name, home := range map[string]string{"a file": binary, "the null device": os.DevNull, "unset": ""} {
		t.Run(name, func(t *testing.T) {
			reader := cloneAs(t, "", remote, "--depth=1")
			reader.git("checkout -q --detach", "remote remove origin")
			reader = reader.withHome(home)
			before := reader.stamps(reader.dir)
			s := reader.session("s1")
			reader.has(s.hook("PreToolUse", object{"tool_name": "Read", "tool_input": object{"file_path": filepath.Join(s.dir, "tax.ts")}}).told(), "for each line")
			reader.has(reader.session("s2").start("startup").told(), "for each line")
			for _, command := range []string{"list", "context tax", "search tax", "retrieve tax", "export"} {
				reader.has(reader.run(strings.Fields(command)...), "for each line")
			}
			reader.run("check", "--base", "HEAD", "--related")
			reader.run("status")
			reader.agent().expect(true, "for each line", "memo_context", `{"task": "tax"}`)
			if after := reader.stamps(reader.dir); after != before {
				t.Errorf("the clone was:\n%s\nand is:\n%s", before, after)
			}
			// A note is acknowledged only where it will last.
			reader.says(1, "MEMO_HOME", "note", "I like tabs", "--private")
			reader.finds(reader.noteOn("charge.ts#charge", "Charges are in euros"), workspace.Verified)
			reader.has(reader.git("status --porcelain"), ".agents/memo/charges-are-in-euros")
		})
	}
}

func TestARepoWithNoNotesGivesOnlyItsCode(t *testing.T) {
	t.Parallel()
	ann := cloneAs(t, "Ann", bareShop(t))
	before := ann.stamps(ann.dir)
	ann.none(ann.session("s1").start("startup").told())
	if _, err := os.Stat(ann.memoHome()); err == nil {
		t.Error("a hook made memo's folder")
	}
	for _, p := range []person{ann, ann.withHome("")} {
		p.has(p.run("retrieve", "tax"), "checkout.ts: checkout")
		agent := p.agent()
		agent.expect(true, "checkout.ts: checkout", "memo_retrieve", `{"query": "tax"}`)
		agent.expect(false, "memo init", "memo_context", `{"task": "tax"}`)
		p.says(1, "memo init", "list")
	}
	ann.has(ann.stamps(ann.dir), before)

	agent := ann.agent()
	agent.expect(true, "tax.ts", "memo_retrieve", `{"query": "tax"}`)
	ann.write(".agents/memo/tax.md", "Tax is a fifth\n")
	agent.expect(true, "a fifth", "memo_search", `{"query": "tax"}`)
}

func TestALaterInitKeepsWhatWasPrivate(t *testing.T) {
	t.Parallel()
	remote := shopWithNotes(t)
	url, invite := serveGateway(t)
	for name, flags := range map[string][]string{
		"plain": nil, "in the repo": {"--in-repo"}, "to a gateway": {"--gateway", url, "--invite", invite(), "--copy-items"},
	} {
		t.Run(name, func(t *testing.T) {
			bob := cloneAs(t, "", remote)
			bob.git("remote remove origin")
			var first errgroup.Group // as a session's hook and its server do
			for _, text := range []string{"I like tabs", "I like tea"} {
				first.Go(bob.later("note", text, "--private", "--confirm"))
			}
			bob.must(first.Wait())
			bob.git("config --global user.name Bob")
			bob.has(decoded[client.Status](bob, "status").Member, "Bob")
			s := bob.session("s1")
			s.start("startup")
			s.prompt("Always run the linter before a commit.")
			s.says("I will.")
			s.end()
			bob.git("remote add origin " + remote)
			bob.run(append([]string{"init", "--name", "Robert"}, flags...)...)
			bob.has(bob.run("list"), "I like tabs", "I like tea", "Always run the linter", "for each line")
			bob.has(decoded[client.Status](bob, "status").Member, "Robert")
			bob.has(bob.sh("cat .agents/memo/*"), "!I like", "!linter")
		})
	}
}

func TestWithNoInitNoGatewayIsReached(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	address, requests := recordingProxy(t, url)
	remote := shopWithNotes(t)
	ann := cloneAs(t, "Ann", remote)
	other := ann.in(t.TempDir())
	other.git("clone -q " + remote + " .")
	ann.run("init", "--gateway", address, "--invite", invite())
	ann.share() // with the hint at the gateway
	other.git("pull -q")
	before := len(requests())
	for _, command := range []string{"list", "sync", "status", "stats", "retrieve tax", "note Secret --private", "note Public"} {
		other.run(strings.Fields(command)...)
	}
	other.session("s1").start("startup")
	other.run("worker")
	other.none(strings.Join(requests()[before:], "\n"))
}
