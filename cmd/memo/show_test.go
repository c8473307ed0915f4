package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/internal/gittest"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

// output is what a command prints, whatever its exit status.
func (p person) output(args ...string) string {
	out, _ := p.command(args...).Output()
	return string(out)
}

func (p person) noteOn(evidence, text string) string {
	return decoded[workspace.Reading](p, "note", text, "--evidence", evidence).ID
}

func alone(t *testing.T) (*gittest.Repo, person) {
	t.Parallel()
	repo := uploaderRepo(t)
	ann := newPerson(t, repo.Dir)
	ann.run("init", "--harness", "claude")
	return repo, ann
}

func TestEveryReaderIsShownTheChangeWithoutItsSecrets(t *testing.T) {
	repo, ann := alone(t)
	id := ann.noteOn("src/upload.ts#upload", "Uploads are tried three times")
	ann.noteOn("item:"+id, "So a flaky network is fine")
	repo.Write("src/upload.ts", strings.Replace(uploadSource, "retry(3, file)", `retry(5, "`+fakeToken+`")`, 1)+"export const unrelated = 1;\n")
	shown := []string{"-  return retry(3, file);", `+  return retry(5, `, "[redacted]", "!" + fakeToken, "!unrelated"}
	for _, command := range []string{
		"get " + id, "get --json " + id, "check", "check --json", "check --base HEAD", "check --format markdown", "check --format github",
		"review", "review --json", "list --json", "search --json uploads", "context uploads", "context --json uploads", "context flaky network",
	} {
		ann.has(command+":\n"+ann.output(strings.Fields(command)...), shown...)
	}
	ann.has(ann.agent().expect(true, "change", "memo_get", `{"id": "`+id+`"}`), shown...)
	ann.run("sync")
	ann.has(ann.run("export")+ann.read(filepath.Join(ann.memoHome(), "memo.db")), "!return retry")
}

func TestCodeCannotBreakOutOfACommentOrAnAnnotation(t *testing.T) {
	repo, ann := alone(t)
	repo.Write("a.md", "one\n")
	repo.Commit("Add a page")
	ann.noteOn("a.md", "The page is short")
	repo.Write("a.md", "````\n@team\r::error::x\x1b[2J\n")
	ann.has(ann.output("check", "--format", "markdown"), "\n  `````diff\n", "\n  +````\n  +@team", "\n  `````\n", "!\r", "!\x1b")
	if got := ann.output("check", "--format", "github"); strings.Count(got, "\n") != 1 || strings.ContainsAny(got, "\r\x1b") {
		t.Errorf("%q", got)
	}
	ann.has(ann.output("check"), "+@team", "!\r", "!\x1b")
}

func TestAPinOfUncommittedCodeShowsTheCodeAsItIsNow(t *testing.T) {
	repo, ann := alone(t)
	repo.Write("src/upload.ts", strings.Replace(uploadSource, "retry(3", "retry(4", 1))
	id := ann.noteOn("src/upload.ts#upload", "Uploads are tried four times")
	ann.run("list")
	repo.Write("src/upload.ts", strings.Replace(uploadSource, "retry(3", "retry(5", 1))
	ann.has(decoded[workspace.Reading](ann, "get", id).Change, "as it is now", "   return retry(5, file);", "!retry(3")
}

func TestAShallowCloneShowsTheCodeAsItIsNow(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	repo := uploaderRepo(t)
	ann := newPerson(t, repo.Dir)
	ann.run("init", "--gateway", url, "--invite", invite(), "--name", "Ann")
	ann.noteOn("src/upload.ts#upload", "Uploads are tried three times")
	repo.Write("src/upload.ts", strings.Replace(uploadSource, "retry(3", "retry(5", 1))
	repo.Commit("Try harder")
	shallow := repo.Clone("--depth", "1", "--no-local")
	shallow.Git("remote", "set-url", "origin", "git@github.com:acme/shop.git")
	bo := newPerson(t, shallow.Dir)
	bo.run("init", "--gateway", url, "--invite", invite(), "--name", "Bo")
	bo.has(decoded[lens.Lens](bo, "context", "uploads").Text, "tried three times", "as it is now", "return retry(5, file);")
}

func TestASessionIsServedAStaleNoteOnce(t *testing.T) {
	repo, ann := alone(t)
	id := ann.noteOn("src/upload.ts#upload", "Uploads are tried three times")
	agent := ann.agent()
	agent.expect(true, "tried three times", "memo_context", `{"task": "uploads"}`)
	repo.Write("src/upload.ts", strings.Replace(uploadSource, "retry(3", "retry(5", 1))
	agent.expect(true, "retry(5", "memo_context", `{"task": "uploads"}`)
	ann.has(agent.expect(true, workspace.ShortID(id), "memo_context", `{"task": "uploads"}`), "!tried", "!retry")
}

func TestStopAsksAboutEveryNoteThatTheSessionBrokeAndNoOther(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	repo := uploaderRepo(t)
	source := ""
	for _, name := range []string{"old", "users", "first", "second"} {
		source += fmt.Sprintf("export function %s() {\n  return %[1]q;\n}\n", name)
	}
	repo.Write("a.ts", source)
	repo.Commit("Add four")
	ann, bo := newPerson(t, repo.Dir), newPerson(t, repo.Dir)
	ann.run("init", "--gateway", url, "--invite", invite(), "--name", "Ann")
	bo.run("init", "--gateway", url, "--invite", invite(), "--name", "Bo")
	ann.noteOn("a.ts#old", "Stale before the session")
	ann.noteOn("a.ts#users", "Broken by the user")
	ann.noteOn("a.ts#second", "Broken in a later turn")
	var ids []string
	for i := range 12 {
		ids = append(ids, workspace.ShortID(ann.noteOn("a.ts#first", fmt.Sprint("Note ", i, strings.Repeat(" goes on", 150)))))
	}
	source = strings.Replace(source, `"old"`, "0", 1)
	repo.Write("a.ts", source)
	repo.Commit("Change one")
	repo.Write("a.ts", strings.Replace(source, `"users"`, "1", 1))

	s := bo.session("s1")
	s.start("startup")
	s.edit("a.ts", "return 0", "return 9")
	s.edit("a.ts", `"first"`, "2")
	repo.Commit("The agent commits")
	reason := s.hook("Stop", nil).Reason
	if s.has(reason, append(ids, "+  return 2;", "!before the session", "!by the user", "!later turn")...); len(reason) > 10_000 {
		t.Errorf("the request has %d bytes", len(reason))
	}
	s.none(s.hook("Stop", nil).Decision)
	s.edit("a.ts", `"second"`, "3")
	s.has(s.hook("Stop", nil).Reason, "later turn", "+  return 3;", "!"+ids[0])
}

func TestStopAsksAboutNotesBrokenThroughTheirFootprint(t *testing.T) {
	for name, edit := range map[string]func(*gittest.Repo, *session){
		"a constant":  func(_ *gittest.Repo, s *session) { s.edit("limits.ts", "= 3", "= 1") },
		"a re-export": func(_ *gittest.Repo, s *session) { s.edit("index.ts", "./limits", "./lower") },
		"in the shell": func(repo *gittest.Repo, s *session) {
			s.hook("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "sed -i s/3/1/ limits.ts"}})
			repo.Write("limits.ts", "export const MAX_TRIES = 1;\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			repo, ann := alone(t)
			repo.Write("limits.ts", "export const MAX_TRIES = 3;\n")
			repo.Write("lower.ts", "export const MAX_TRIES = 1;\n")
			repo.Write("index.ts", "export { MAX_TRIES } from './limits';\n")
			repo.Write("up.ts", "import { MAX_TRIES } from './index';\nexport function up() {\n  return MAX_TRIES;\n}\n")
			repo.Commit("Add limits")
			ann.noteOn("up.ts#up", "It tries 3 times")
			s := ann.session("s1")
			edit(repo, s)
			s.has(s.hook("Stop", nil).Reason, "tries 3 times", "-export const MAX_TRIES = 3;", "+export const MAX_TRIES = 1;")
		})
	}
}

func TestOnlyAListByStateHasEveryChange(t *testing.T) {
	repo, ann := alone(t)
	var notes strings.Builder
	for i := range 260 {
		fmt.Fprintf(&notes, `{"text": "Note n%d", "evidence": ["src/upload.ts"]}`+"\n", i)
	}
	ann.feed(notes.String(), "note", "--jsonl")
	repo.Write("src/upload.ts", "")
	for want, command := range map[int]string{250: "list --json", 260: "list --json --state stale", 0: "list"} {
		if got := strings.Count(ann.run(strings.Fields(command)...), "--- a/src/upload.ts"); got != want {
			t.Errorf("%s has %d changes, want %d", command, got, want)
		}
	}
}

func TestACaveatComesWithItsDiffAndIsNewsToASession(t *testing.T) {
	repo, ann := alone(t)
	id := ann.noteOn("src/upload.ts#upload", "Uploads are safe to call twice")
	ann.has(ann.run("list", "--json"), `"caveats": []`)
	agent := ann.agent()
	agent.expect(true, "call twice", "memo_context", `{"task": "uploads"}`)
	repo.Write("src/upload.ts", strings.Replace(uploadSource, "file.repeat", "file.padEnd", 1))
	for _, got := range []string{agent.expect(true, "call twice", "memo_context", `{"task": "uploads"}`), ann.run("get", id)} {
		ann.has(got, "caveat", "+  return file.padEnd(times);", "!Recheck", "!stale")
	}
}
