package main

import (
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/workspace"
)

// joinTeam serves a gateway to the rig's user and to a teammate with a clone of their own.
func (r *rig) joinTeam() (teammate *sandbox.Box, stop func()) {
	db := r.Dir + "/gateway.db"
	server := process.Serve(r.Command("", "memo", "gateway", "serve", "--listen", "127.0.0.1:0", "--db", db))
	teammate = sandbox.New(r.Repo)
	teammate.Git("remote", "set-url", "origin", strings.TrimSpace(r.Git("remote", "get-url", "origin")))
	for name, box := range map[string]*sandbox.Box{"Ann": r.Box, "Bo": teammate} {
		invite := strings.TrimSpace(r.Run("", "memo", "gateway", "invite", "--db", db, "--account", "acme"))
		box.Memo("init", "--gateway", server.URL, "--invite", invite, "--name", name, "--harness", "claude")
	}
	return teammate, func() {
		teammate.Remove()
		server.Stop()
	}
}

func claudeMends(r *rig) {
	bo, stop := r.joinTeam()
	defer stop()
	var note workspace.Reading
	bo.Decode(&note, "note", noteText, "--evidence", noteEvidence)
	id := workspace.ShortID(note.ID)
	const file, before, added = "src/internal/Subject.ts", "observer.next(value);", "observer?.next(value);"
	must.Hold(strings.Contains(r.Read(file), before), "%s has no %s", file, before)
	r.Write(file, strings.Replace(r.Read(file), before, added, 1))
	r.Git("commit", "-qm", "Allow for a missing observer", file)
	state := func(box *sandbox.Box) workspace.State {
		box.Decode(&note, "get", id)
		return note.State
	}
	r.expect(state(r.Box) == workspace.Stale, "the teammate's note is stale after the commit")

	requests, _ := r.claude("go", []step{
		{tool: "mcp__memo__memo_context", input: object{"task": "emit on a Subject after it is closed"}},
		{tool: "mcp__memo__memo_update", input: object{"id": id, "repin": true}},
		bash("memo delete " + id),
	}, "--allowedTools", "Bash")
	r.expect(sent(requests, 1, "Recheck") && sent(requests, 1, noteText), "the model is handed its text under Recheck")
	r.expect(sent(requests, 1, before) && sent(requests, 1, added), "with the diff")
	r.expect(sent(requests, 2, id+" verified"), "one call repins it")
	r.expect(sent(requests, 3, "may not edit or delete"), "its shell cannot delete the note")
	r.expect(state(r.Box) == workspace.Verified, "it is verified on the new code")
	r.expect(state(bo) == workspace.Verified, "and for the teammate, whose clone lacks the commit")
	r.expect(strings.Contains(bo.Run("", "memo", "get", id), "pinned by Ann, claude-code"), "the history names the agent")
	r.expectQuietLog()
}
