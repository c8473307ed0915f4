package main

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memo/memo/workspace"
)

// everyEvent sends each captured payload, and an empty stdin for its event.
func (p person) everyEvent(check func(event, reply string)) {
	for _, harness := range []string{"claude", "codex"} {
		for payload := range strings.Lines(p.read(filepath.Join("testdata", "payloads", harness+".jsonl"))) {
			var head struct {
				Event string `json:"hook_event_name"`
			}
			p.must(json.Unmarshal([]byte(payload), &head))
			reply := p.feed(strings.ReplaceAll(payload, "/home/user/project", p.dir), "hook", head.Event, "--harness", harness)
			if reply != "" && !json.Valid([]byte(reply)) {
				p.t.Errorf("%s printed more than its protocol: %q", head.Event, reply)
			}
			p.has(reply, "!permissionDecision", "!updatedInput", `!"decision"`)
			check(head.Event, reply)
			if harness == "codex" {
				p.none(p.feed("", "hook", head.Event))
			}
		}
	}
}

func (p person) hookLog() string {
	log, _ := os.ReadFile(filepath.Join(p.memoHome(), "logs", "hooks.log"))
	return string(log)
}

func TestEveryHookSurvivesADamagedStore(t *testing.T) {
	ann := joined(t)
	stores, _ := filepath.Glob(filepath.Join(ann.memoHome(), "copies", "*.db"))
	for _, path := range append(stores, filepath.Join(ann.memoHome(), "memo.db")) {
		ann.must(os.WriteFile(path, []byte(strings.Repeat("not a database ", 500)), 0o600))
	}
	ann.everyEvent(func(event, reply string) {
		if event == "SessionStart" {
			ann.has(reply, "not connected: run `memo doctor`")
		}
	})
	ann.run("worker")
	ann.has(ann.hookLog(), "SessionStart: open", "worker: flush: open", "Stop: stdin is not the event's JSON")
}

func TestEveryHookSurvivesAStoppedGateway(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	front := httptest.NewServer(proxyTo(t, url))
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init", "--gateway", front.URL, "--invite", invite(), "--name", "Ann")
	front.Close()
	ann.everyEvent(func(event, reply string) {
		if event == "SessionStart" {
			ann.has(reply, "working offline")
		}
	})
	ann.has(ann.hookLog(), "SessionStart: working offline: cannot reach the gateway")
}

func TestHooksThatAreOffDoNothing(t *testing.T) {
	ann := joined(t)
	ann.in(ann.dir, "MEMO_HOOKS_OFF=all").everyEvent(func(_, reply string) { ann.none(reply) })
	for _, folder := range []string{"seen", "harness-usage", "queue"} {
		if _, err := os.Stat(filepath.Join(ann.memoHome(), folder)); err == nil {
			t.Errorf("hooks wrote to %s", folder)
		}
	}
	ann.configure(`"hooks": {"off": ["compress", "nudge"], "nudgeWords": ["recall"]}`)
	s := ann.session("s1")
	s.none(s.prompt("recall this") + s.bash("go test -v", passingTests, 0).HookSpecificOutput.UpdatedToolOutput.Stdout)
	s.person = s.in(s.dir, "MEMO_HOOKS_OFF=files")
	s.has(s.prompt("recall this"), "memo_note")
	s.person = ann.in(ann.dir, "MEMO_HOOKS_OFF=compres")
	s.has(s.start("startup").SystemMessage, "a setting is wrong")
	s.has(s.hookLog(), `no part "compres"`)
}

func TestFiftyHooksShareOneWorkerWhenTheGatewayIsSilent(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/proc/self/environ"); err != nil {
		t.Skip("counting processes needs /proc")
	}
	url, invite := serveGateway(t)
	var n network
	silent := httptest.NewServer(n.to(proxyTo(t, url)))
	t.Cleanup(silent.Close)
	ann := newPerson(t, uploaderRepo(t).Dir)
	ann.run("init", "--gateway", silent.URL, "--invite", invite(), "--name", "Ann")
	ann.run("note", "Uploads are tried three times", "--evidence", "src/upload.ts#upload")
	n.mode.Store("hung")

	var hooks sync.WaitGroup
	var seen atomic.Bool
	for lane := range 5 {
		hooks.Go(func() {
			for i := range 10 {
				s := ann.session(fmt.Sprint("s", lane, i))
				s.hook([]string{"PreCompact", "SessionEnd", "UserPromptSubmit"}[i%3], object{"prompt": "go"})
				if n := workersOf(ann); n > 1 {
					t.Errorf("there are %d workers", n)
				} else if n == 1 {
					seen.Store(true)
				}
			}
		})
	}
	if hooks.Wait(); !seen.Load() {
		t.Error("no worker was seen")
	}
	s := ann.session("late")
	s.has(s.prompt("how many times are uploads tried"), "three times")
	s.has(ann.session("later").start("startup").SystemMessage, "working offline", "notes served: 1")
	awaitWorker(filepath.Dir(ann.memoHome())) // it ends by itself
	ann.has(ann.hookLog(), "worker: ", "cannot reach the gateway")
}

// workersOf counts the processes that were handed a person's worker lock, and have it open.
func workersOf(p person) (n int) {
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/3")
	var holders []string
	for _, path := range descriptors {
		line, _ := os.ReadFile(filepath.Join(path, "..", "..", "cmdline"))
		if string(line) == binary+"\x00worker\x00" {
			holders = append(holders, path)
		}
	}
	time.Sleep(time.Millisecond) // one may have been ending as the next began
	for _, path := range holders {
		if target, _ := os.Readlink(path); target == filepath.Join(p.memoHome(), "worker.lock") {
			n++
		}
	}
	return n
}

func TestTheStartStaysWithinTheHarnessLimit(t *testing.T) {
	ann := joined(t)
	var notes strings.Builder
	for i := range 500 {
		fmt.Fprintf(&notes, `{"type": "convention", "confirm": true, "time": "2026-01-01T%02d:%02d:00Z", "text": "Rule %d: %s"}`+"\n", i/60, i%60, i, strings.Repeat("keep to it ", 36))
	}
	ann.feed(notes.String(), "note", "--jsonl")
	ann.configure(`"profile": "big", "profiles": {"big": {"total": 20000}}`)
	out := ann.feed(`{"session_id": "s1", "source": "startup"}`, "hook", "SessionStart")
	if len(out) > 10000 || len(out) < 8000 {
		t.Errorf("the reply has %d bytes", len(out))
	}
	served := strings.Count(out, "Rule ")
	ann.has(out, "Rule 499:", fmt.Sprint(500-served, " more left out"), fmt.Sprint("connected · notes served: ", served), "profile is big", time.Now().Format("2006"))
}

func TestNotesComeWhenAPromptOrAFileCallsForThem(t *testing.T) {
	ann := joined(t)
	ann.run("note", "Uploads are tried three times, with no backoff", "--evidence", "src/upload.ts#upload")
	ann.run("note", "The invoice queue drops messages over 1 MB", "--type", "gotcha", "--confirm")
	ann.run("note", "The invoice queue is surely slow")
	ann.run("note", "This file is shipped to browsers", "--evidence", "src/upload.ts")
	ann.run("note", "Its last function is private", "--evidence", "src/upload.ts:4-6")
	s := ann.session("s1")
	s.none(s.prompt("rename the button") + s.prompt("queue") + s.prompt("<task-notification>\nremember the invoice queue\n</task-notification>"))
	s.has(s.prompt("why does the invoice queue lose messages?"), "drops messages", "!surely", "!Uploads")
	s.none(s.prompt("why does the invoice queue lose messages?"))
	s.has(s.prompt("之前我们怎么做的"), "memo_search")

	read := object{"tool_name": "Read", "tool_input": object{"file_path": filepath.Join(s.dir, "src/upload.ts")}}
	s.has(s.hook("PreToolUse", read).told(), "tried three times", "shipped to browsers", "last function")
	s.none(s.hook("PreToolUse", read).told())
	read["agent_id"] = "a1"
	s.has(s.hook("PreToolUse", read).told(), "tried three times")
	s.has(ann.session("s2").hook("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "sed -n 1,9p src/upload.ts"}}).told(), "tried three times")
	s.none(s.feed(`{"session_id":"s1","tool_name":"Bash","tool_input":{"command":"git push --force"}}`, "hook", "PreToolUse"))

	ann.session("s3").edit("src/upload.ts", "retry(3", "retry(5")
	s.has(ann.session("s4").hook("PreToolUse", read).told(), "last function", "## Recheck", "tried three times", "+  return retry(5, file);")
}

func TestStopAsksOnceAboutTheNotesThatItsEditsMadeStale(t *testing.T) {
	ann := joined(t)
	ann.run("note", "Uploads are tried three times", "--evidence", "src/upload.ts#upload")
	ann.run("note", "retry repeats the name", "--evidence", "src/upload.ts#retry")
	ann.run("note", "This file is shipped to browsers", "--evidence", "src/upload.ts")
	s := ann.session("s1")
	s.none(s.hook("Stop", nil).Decision)
	s.edit("src/upload.ts", "retry(3", "retry(5")
	s.none(s.hook("Stop", object{"stop_hook_active": true}).Decision)
	s.none(ann.session("another").hook("Stop", nil).Decision)
	reply := s.hook("Stop", nil)
	s.has(reply.Decision+reply.Reason, "block", "tried three times", "shipped", "repin", "+  return retry(5, file);", "!repeats the name")
	s.none(s.hook("Stop", nil).Decision)

	s.hook("Stop", nil)
	if s.run("worker"); len(s.items(workspace.Summary)) != 0 {
		t.Error("the fourth turn flushed")
	}
	s.hook("Stop", nil)
	if s.run("worker"); len(s.items(workspace.Summary)) != 1 {
		t.Error("the fifth turn did not flush")
	}
}

func TestACompactionGivesBackWhatTheSessionFoundAndChanged(t *testing.T) {
	s := joined(t).session("s1")
	s.start("startup")
	s.agent().expect(true, "pending", "memo_note", `{"text": "The staging bucket is slow"}`)
	s.edit("src/upload.ts", "retry(3", "retry(5")
	s.bash("npm test", "1 failing", 1)
	s.has(s.start("compact").told(), `Changed "src/upload.ts#upload"`, "`npm test` failed with exit code 1", "staging bucket")
}

func TestNotesAfterAClearBelongToTheNewSession(t *testing.T) {
	ann := joined(t)
	before := ann.session("before")
	server := before.agent()
	before.hook("SessionEnd", object{"reason": "clear"})
	ann.session("after").start("clear")
	server.expect(true, "pending", "memo_note", `{"text": "The staging bucket is slow"}`)
	ann.has(ann.items(workspace.Fact)[0].Session, "after")
}

func TestThePluginGivesWayToInit(t *testing.T) {
	ann := joined(t)
	const payload = `{"session_id": "s1", "source": "startup"}`
	ann.none(ann.feed(payload, "hook", "SessionStart", "--plugin"))
	ann.must(os.RemoveAll(filepath.Join(ann.dir, ".claude")))
	ann.has(ann.feed(payload, "hook", "SessionStart", "--plugin"), "notes served")
}

func TestThePluginHasTheHooksThatInitWires(t *testing.T) {
	ann := joined(t)
	preferred := fmt.Sprintf(`[ -x %s ] && memo() { %[1]s \"$@\"; }; `, binary)
	hooksIn := func(path string) string {
		var settings struct{ Hooks object }
		ann.must(json.Unmarshal([]byte(strings.NewReplacer(preferred, "", " --plugin", "").Replace(ann.read(path))), &settings))
		return fmt.Sprint(settings.Hooks)
	}
	ann.has(hooksIn("../../harness/plugin/hooks/hooks.json"), hooksIn(filepath.Join(ann.dir, ".claude", "settings.local.json")))
}
