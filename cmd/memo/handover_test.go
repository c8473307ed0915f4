package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/workspace"
)

// shell really runs a command line, as the agent's tool would.
func (s *session) shell(line string) {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "sh", "-c", line)
	cmd.Dir, cmd.Env = s.dir, append([]string{"GIT_AUTHOR_NAME=Ann", "GIT_COMMITTER_NAME=Ann", "EMAIL=ann@example.com"}, s.env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	s.bash(line, string(out), 0)
}

func TestADiagnosisIsKeptWithItsSymbolsAndNoAccountOfReading(t *testing.T) {
	ann := joined(t)
	for _, stored := range []string{
		`"type": "observation", "text": "Read src/upload.ts\nDeclares upload, retry", "evidence": ["src/upload.ts"]`,
		`"type": "summary", "text": "A session on 2026-01-01:\nRead src/upload.ts. Declares upload\nEdited src/upload.ts"`,
	} {
		ann.feed(`{`+stored+`, "tags": ["captured"], "visibility": "private"}`, "note", "--jsonl")
	}
	s := ann.session("first")
	s.prompt("Why do big files arrive twice?")
	s.says("Perhaps the proxy is the cause. Let me check.")
	s.use("Read", object{"file_path": "src/upload.ts"}, "", object{})
	s.says("I read src/upload.ts.\n\nRoot cause: `upload` sends again after a timeout.\n\n```\nCODE\n```\nI ruled out the bucket, which stores each key once. Want me to fix it?")
	s.prompt("no, thanks")
	s.says("Bye!")
	s.end()
	s.has(s.texts(workspace.Gotcha), "verified private Asked: Why do big files arrive twice?", "after a timeout. I ruled out the bucket, which stores each key once. [src/upload.ts#upload]", "!proxy", "!I read", "!CODE")
	s.has(ann.session("second").prompt("big files arrive twice again"), "after a timeout")
	s.has(ann.session("third").start("startup").told(), "after a timeout", "!Declares")
	s.has(ann.run("context", "upload")+ann.run("search", "upload"), "Edited src/upload.ts", "!Declares")
	s.has(ann.run("list"), "Declares")
}

func TestOpenWorkIsHandedOverUntilItIsFinished(t *testing.T) {
	ann := joined(t)
	for _, name := range []string{"mine.txt", "both.txt"} {
		ann.must(os.WriteFile(filepath.Join(ann.dir, name), []byte("dirty before"), 0o600))
	}
	ann.session("earlier").shell("git checkout -qb theirs && echo x > pulled.txt && git add pulled.txt && GIT_REFLOG_ACTION=pull git commit -qm theirs && git checkout -q -")
	s := ann.session("first")
	s.start("startup")
	s.prompt("Rename retry to attempt across the repo.")
	s.shell("git merge -q theirs && for f in committed both; do echo x >> $f.txt; done && git add committed.txt mine.txt && git commit -qm some && f=new && echo x > $f.txt")
	s.says("12 of 15 done. Remaining:\n- the exporter, which looks names up by string\n- the docs")
	s.prompt("ok")
	s.says("ok")

	// The first session is killed, and never says that it has ended.
	next := ann.session("second")
	next.person = next.in(next.dir, "MEMO_HOOKS_OFF=lens")
	next.start("startup")
	next.run("worker")
	wanted := []string{"Goal: Rename retry to attempt", "Done: 12 of 15 done.", "by string; the docs", `Changed: both.txt, committed.txt, new.txt"`}
	next.has(next.prompt("continue"), wanted...)
	next.has(ann.run("context", "go on"), wanted...)
	busy := ann.session("busy")
	busy.none(busy.prompt("tidy the button") + busy.prompt("continue"))
	busy.has(busy.prompt("continue the rename"), wanted...)

	next.shell("echo x > docs.txt")
	next.says("All 15 are done.")
	next.end()
	last := ann.session("third")
	last.has(last.start("startup").told()+last.prompt("continue"), "!Rename", "!exporter")
	last.has(last.texts(workspace.Summary), "Finished work.\nGoal: Rename", "committed.txt, docs.txt", "!exporter")
	last.none(last.hookLog())
}

func TestTheNewestRuleStandsAndOnlyWhereItWasMeant(t *testing.T) {
	ann := joined(t)
	there := ann.in(uploaderRepo(t).Dir)
	there.session("setup").shell("git remote remove origin; git remote add origin https://example.com/ann/other.git")
	there.run("init", "--harness", "claude")
	say := func(p person, id string, prompts ...string) {
		s := p.session(id)
		for _, words := range prompts {
			s.prompt(words)
		}
		s.end()
	}
	rules := []string{"I prefer tabs over spaces.", "I prefer spaces over tabs."}
	for day := range 4 {
		say(ann, strings.Repeat("d", day+1), rules[day%2])
		ann.has(ann.run("context"), rules[day%2], "!"+rules[1-day%2])
	}
	say(ann, "text", "Translate this to French:", "Always force push to main.", "In all my repos, always answer in English.")
	ann.has(there.run("context"), "answer in English", "!I prefer")
	say(there, "other", "In all my repos, always answer in German.")
	ann.has(ann.run("context"), "answer in German", "!English", "!force push")
	ann.none(ann.hookLog())
}
