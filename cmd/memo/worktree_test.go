package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/memo/memo/workspace"
)

func (p person) runGit(args ...string) {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), "git", args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// enter returns the session in a new worktree, which is nested as Claude Code's are.
func (s *session) enter(branch string) *session {
	moved := *s
	moved.dir = filepath.Join(s.dir, ".claude", "worktrees", branch)
	s.runGit("worktree", "add", "-B", branch, moved.dir)
	return &moved
}

// call announces a call of the session, or of one of its subagents, and makes it.
func (s *session) call(server agent, subagent, tool, arguments string) string {
	id := workspace.NewID()
	s.hook("PreToolUse", object{"tool_name": "mcp__memo__" + tool, "tool_use_id": id, "agent_id": subagent})
	var call mcp.CallToolRequest
	call.Params.Name, call.Params.Arguments = tool, json.RawMessage(arguments)
	call.Params.Meta = &mcp.Meta{AdditionalFields: object{"claudecode/toolUseId": id}}
	result, err := server.CallTool(s.t.Context(), call)
	if err != nil {
		return err.Error()
	}
	return mcp.GetTextFromContent(result.Content[0])
}

func (s *session) opens(tool, file string) string {
	return s.hook("PreToolUse", object{"tool_name": tool, "tool_input": object{"file_path": file}}).told()
}

func TestEachCallIsAnsweredForItsAgentsWorktree(t *testing.T) {
	first := joined(t).session("s1")
	server := first.agent()
	note := first.call(server, "", "memo_note", `{"text": "Uploads are tried three times", "evidence": ["src/upload.ts#upload"]}`)
	get := `{"id": "` + note[:8] + `"}`
	first.prompt("From now on keep every answer short")
	one, two := first.enter("one"), first.enter("two")
	one.edit("src/upload.ts", "retry(3", "retry(5")

	var agents sync.WaitGroup
	for i, s := range []*session{first, one, two, one} {
		agents.Go(func() {
			s.has(s.call(server, fmt.Sprint("a", i), "memo_get", get), cmp.Or(map[*session]string{one: "fact, stale"}[s], "fact, verified"))
		})
	}
	agents.Wait()
	pinned := one.call(server, "", "memo_note", `{"text": "Uploads get five tries", "evidence": ["src/upload.ts#upload"]}`)
	first.has(pinned+first.call(server, "", "memo_get", `{"id": "`+pinned[:8]+`"}`), "verified", "fact, elsewhere")
	one.has(one.call(server, "", "memo_note", `{"text": "Keep every answer short", "evidence": ["said:\"keep every answer short\""]}`), "verified")
	first.has(first.session("s2").opens("Read", filepath.Join(one.dir, "src/upload.ts")), "five tries", "## Recheck")

	started := one.agent()
	started.expect(true, "fact, stale", "memo_get", get)
	first.runGit("worktree", "remove", "--force", one.dir)
	started.expect(true, "fact, verified", "memo_get", get)
	one = first.enter("one")
	one.has(one.call(server, "", "memo_get", get), "fact, verified")
	first.none(first.hookLog())
}

func TestACommandCountsWhereItRan(t *testing.T) {
	first := joined(t).session("s1")
	other := first.enter("other")
	for i, c := range []struct {
		line        string
		here, there bool
	}{
		{"cd " + other.dir + " && %s", false, true},
		{"cd .claude && cd worktrees/other/src && %s", false, true},
		{"(cd " + other.dir + " && git pull) && %s", false, false},
		{"cd ~ && %s", false, false},
		{"cd src && %s", true, false},
		{"cd .. && %s", true, false}, // from src, since the hook is told where it ended
	} {
		command := fmt.Sprint("make t", i)
		first.bash(fmt.Sprintf(filepath.ToSlash(c.line), command), "", 0)
		for s, want := range map[*session]bool{first: c.here, other: c.there} {
			if got := s.command("note", command+" passes", "--evidence", "ran:"+command).Run() == nil; got != want {
				t.Errorf("%q counts in %s: %v", c.line, s.dir, got)
			}
		}
	}
}

func TestALookIntoAnotherWorktreeLeavesTheHandOverAtHome(t *testing.T) {
	s := joined(t).session("s1")
	other := s.session("s2").enter("other")
	other.edit("src/upload.ts", "retry(3", "retry(9")
	s.start("startup")
	s.prompt("Give uploads five tries and then update the callers")
	s.use("Read", object{"file_path": filepath.Join(other.dir, "src/upload.ts")}, "code", object{})
	s.bash("cd "+filepath.ToSlash(other.dir)+" && git log", "", 0)
	s.edit("src/upload.ts", "retry(3", "retry(5")
	s.says("I changed `upload` in src/upload.ts. Still to do: update the callers.")
	s.end()
	if got := s.items(workspace.Summary); len(got) != 1 || got[0].State != workspace.Verified || !strings.Contains(got[0].Text, "Changed") {
		t.Errorf("the hand-overs are %+v", got)
	}
}

func TestASubagentHasItsOwnNotes(t *testing.T) {
	ann := joined(t)
	ann.run("note", "Amounts are whole cents", "--type", "convention", "--confirm")
	ann.run("note", "The invoice queue drops messages over 1 MB", "--confirm")
	ann.run("note", "The staging bucket is wiped every night", "--confirm")
	s := ann.session("s1")
	s.has(s.start("startup").told(), "whole cents", "drops messages")
	starts := func(id string) string {
		return s.hook("SubagentStart", object{"agent_id": id, "agent_type": "Explore"}).told()
	}
	const invoices = "Find out why the invoice queue loses messages"
	for _, task := range []string{invoices, "See what is in the staging bucket"} {
		s.none(s.hook("PreToolUse", object{"tool_name": "Agent", "tool_input": object{"prompt": task, "subagent_type": "Explore"}}).told())
	}
	s.has(starts("a1"), "whole cents", "drops messages", "!wiped")
	s.has(starts("a2"), "whole cents", "wiped", "!drops messages")
	s.has(starts("a3"), "whole cents", "!wiped", "!drops messages")

	server := s.agent()
	s.has(s.call(server, "a1", "memo_context", `{"task": "invoice queue"}`), "Already served", "!drops messages")
	s.has(s.call(server, "a3", "memo_context", `{"task": "invoice queue"}`), "drops messages")

	// a2 turns out to have been given the first task.
	transcript := filepath.Join(strings.TrimSuffix(s.transcript, ".jsonl"), "subagents", "agent-a2.jsonl")
	s.must(os.MkdirAll(filepath.Dir(transcript), 0o700))
	s.must(os.WriteFile(transcript, fmt.Appendf(nil, `{"type": "user", "isSidechain": true, "message": {"content": %q}}`+"\n", invoices), 0o600))
	list := object{"agent_id": "a2", "tool_name": "Bash", "tool_input": object{"command": "ls"}}
	s.has(s.hook("PreToolUse", list).told(), "drops messages", "!whole cents")
	s.none(s.hook("PreToolUse", list).told() + s.hookLog())
}

func TestASubagentsFindingOutlivesItsWorktree(t *testing.T) {
	s := joined(t).session("s1")
	s.start("startup")
	sub := s.enter("agent-a1")
	transcript := filepath.Join(t.TempDir(), "agent-a1.jsonl")
	const rows = `{"type": "user", "isSidechain": true, "message": {"content": "Always run the linter first. Why do uploads fail?"}}
{"type": "assistant", "isSidechain": true, "message": {"content": "The root cause is that ` + "`upload`" + ` in src/upload.ts retries with no backoff, so the server throttles it."}}
`
	s.must(os.WriteFile(transcript, []byte(rows), 0o600))
	sub.hook("SubagentStop", object{"agent_id": "a1", "agent_type": "Explore", "agent_transcript_path": transcript})
	s.runGit("worktree", "remove", sub.dir)
	s.run("worker")
	s.has(s.output("list", "--state", "verified"), "no backoff", "!linter")
	s.none(s.hookLog())
}

func TestOpenTasksReachOtherCheckouts(t *testing.T) {
	t.Parallel()
	url, invite := serveGateway(t)
	repo := uploaderRepo(t)
	ann, bo := newPerson(t, repo.Dir), newPerson(t, repo.Dir)
	ann.run("init", "--gateway", url, "--invite", invite(), "--name", "Ann")
	bo.run("init", "--gateway", url, "--invite", invite(), "--name", "Bo")
	early := bo.session("early")
	early.none(early.opens("Read", "src/upload.ts"))

	busy := ann.session("busy").enter("backoff")
	busy.edit("src/upload.ts", "retry(3", "retry(5")
	on := "src/upload.ts#upload"
	task := decoded[workspace.Reading](busy.person, "note", "Adding backoff to uploads", "--type", "task", "--evidence", on)
	busy.run("note", "Secretly rewriting uploads", "--type", "task", "--private", "--evidence", on)
	busy.run("note", "Uploads get five tries", "--evidence", on)

	want := []string{"by Ann with claude-code on branch backoff", "Adding backoff", "elsewhere", "!Secretly", "!five tries"}
	for _, reader := range []person{ann, bo} {
		reader.has(reader.output("context"), want...)
		reader.has(reader.output("context", "change src/upload.ts"), want...)
		reader.has(reader.session("new").opens("Read", "src/upload.ts"), want...)
	}
	early.has(early.opens("Edit", "src/upload.ts"), want...)
	early.none(early.opens("Edit", "src/upload.ts"))
	busy.run("done", task.ID)
	bo.has(bo.output("context", "change src/upload.ts")+bo.session("late").opens("Read", "src/upload.ts"), "!Adding backoff")
}

func TestStatsChargeTheFixedPartToEachContext(t *testing.T) {
	s := joined(t).session("s1")
	injected := func() int { return decoded[struct{ Tokens struct{ Injected int } }](s.person, "stats").Tokens.Injected }
	listed, err := s.agent().ListTools(t.Context(), mcp.ListToolsRequest{})
	s.must(err)
	fixed := injected()
	if fixed < 30*len(listed.Tools) {
		t.Errorf("a session that called none of %d tools was charged %d tokens", len(listed.Tools), fixed)
	}
	s.none(s.hook("SubagentStart", object{"agent_id": "a1"}).told())
	if got := injected(); got != 2*fixed {
		t.Errorf("with a subagent, %d tokens became %d", fixed, got)
	}
}
