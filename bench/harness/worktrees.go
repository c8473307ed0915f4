package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/memo/memo/workspace"
)

// claudeInWorktrees runs two sessions at once. Each starts in the main checkout, where its
// MCP server stays, and moves to a worktree of its own.
func claudeInWorktrees(r *rig) {
	const file, task = "src/internal/Subject.ts", "Making Subject.next skip observers that are gone"
	var note workspace.Reading
	r.Decode(&note, "note", noteText, "--evidence", noteEvidence)
	id := workspace.ShortID(note.ID)
	get := step{tool: "mcp__memo__memo_get", input: object{"id": id}}
	enter := func(name string) step { return step{tool: "EnterWorktree", input: object{"name": name}} }
	read := func(name string) step {
		return step{tool: "Read", input: object{"file_path": filepath.Join(r.Repo, ".claude", "worktrees", name, file)}}
	}
	r.Write("../meet", `touch "$0.$1"; for i in $(seq 600); do [ -e "$0.$2" ] && exit; sleep 0.1; done; exit 1`)
	meet := func(mine, theirs string) step { return bash(fmt.Sprintf("sh %s/meet %s %s", r.Dir, mine, theirs)) }

	var one, two []string
	var both sync.WaitGroup
	both.Go(func() {
		one = r.claudeBeside([]step{
			enter("one"),
			bash("sed -i 's/observer.next(value)/observer?.next(value)/' " + file),
			{tool: "mcp__memo__memo_note", input: object{"text": task, "type": "task", "evidence": []string{noteEvidence}}},
			meet("one", "two"),
			get,
			{tool: "ExitWorktree", input: object{"action": "keep"}},
			get,
		})
	})
	both.Go(func() { two = r.claudeBeside([]step{enter("two"), meet("two", "one"), get, read("two")}) })
	both.Wait()
	stale, verified := id+" fact, stale", id+" fact, verified"
	r.expect(sent(one, 5, stale) && !sent(one, 5, verified), "the agent that changed the code finds the note stale")
	r.expect(sent(two, 3, verified) && !sent(two, -1, stale), "the other finds it verified")
	r.expect(sent(one, 7, verified), "as does the first, back in the main checkout")
	r.expect(!sent(two, 3, task) && sent(two, 4, task) && sent(two, 4, "on branch worktree-one"), "opening the file shows the other's task, with its branch")
	r.expectQuietLog()
}

// claudeBeside runs a session against a model of its own.
func (r *rig) claudeBeside(steps []step) []string {
	m := newModel()
	defer m.Close()
	cmd := r.Command("", claudeProgram(), "-p", "go", "--allowedTools", "Bash,EnterWorktree,ExitWorktree")
	cmd.Env = append(cmd.Env, "ANTHROPIC_BASE_URL="+m.URL)
	return m.play(steps, func() { _ = cmd.Run() }) // a failure shows in the requests
}

// claudeDelegates starts an isolated subagent. The main checkout has an edit that its
// worktree lacks.
func claudeDelegates(r *rig) {
	const (
		file       = "src/internal/Subject.ts"
		convention = "Operators are never exported from internal folders"
		unrelated  = "The animation frame scheduler batches its flushes"
		finding    = "The root cause is that `Subject.complete` shifts observers off the list while it notifies them, so a late subscriber is skipped."
	)
	var note workspace.Reading
	r.Decode(&note, "note", noteText, "--evidence", noteEvidence)
	r.Run("", "memo", "note", convention, "--type", "convention", "--confirm")
	r.Run("", "memo", "note", unrelated, "--confirm")
	r.Write(file, strings.Replace(r.Read(file), "observer.next(value);", "observer?.next(value);", 1))
	id := workspace.ShortID(note.ID)
	get := step{tool: "mcp__memo__memo_get", input: object{"id": id}}
	requests, _ := r.claude("go", []step{
		{tool: "Agent", input: object{"description": "Look", "prompt": "Find out what a closed Subject does on next", "isolation": "worktree", "run_in_background": false}},
		get,
		{text: finding},
		get,
	}, "--allowedTools", "Agent")
	r.expect(sent(requests, 1, convention) && sent(requests, 1, noteText) && !sent(requests, 1, unrelated), "the subagent starts with the standing notes and those for its task")
	r.expect(sent(requests, 2, id+" fact, verified"), "its call is answered for its own worktree")
	r.expect(sent(requests, 4, id+" fact, stale"), "and its parent's for the main checkout")
	r.expectQuietLog()
	var notes []workspace.Reading
	r.Decode(&notes, "list")
	r.expect(slices.ContainsFunc(notes, func(n workspace.Reading) bool {
		return n.IsCapture() && n.State == workspace.Verified && strings.Contains(n.Text, "shifts observers")
	}), "its finding is captured, though its worktree is gone")
}
