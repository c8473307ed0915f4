package dialect

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/usage"
)

const (
	codexName = "codex"
	// rolloutPrefix starts the name of a transcript, which is rollout-TIME-ID.jsonl.
	rolloutPrefix = "rollout-"
)

// codex borrows Claude Code's events and replies, but has its own tools and transcripts.
func codex() *Dialect {
	return &Dialect{
		Name:  codexName,
		Hooks: codexHooks(),
		recognize: func(p object) bool {
			return p.get("turn_id").Str != "" || strings.HasPrefix(filepath.Base(p.get("transcript_path").Str), rolloutPrefix)
		},
		decode: codexEvent,
		encode: claudeReply,
		transcripts: &transcripts{
			turns:      codexTurns,
			newCounter: func() counter { return new(codexCounter) },
			find:       codexSessions,
			replays:    true,
		},
		shell: shell{session: "CODEX_THREAD_ID", marks: []string{"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "CODEX_CI"}},
		mcpCaller: func(meta map[string]any, _ func(string) string) (session, model string) {
			session, _ = meta["sessionId"].(string)
			turn, _ := meta["x-codex-turn-metadata"].(map[string]any)
			model, _ = turn["model"].(string)
			return session, model
		},
	}
}

func codexHooks() []Hook {
	hooks := slices.DeleteFunc(claudeHooks(), func(h Hook) bool { return h.Name == "PostToolUseFailure" })
	for i := range hooks {
		hooks[i].Originals = false
		if hooks[i].Kind == End {
			hooks[i].Timeout = 3 // Codex warns of a longer wait
		}
	}
	return hooks
}

// codexEvent takes a call's result from the rollout, since a hook is given only bare text.
func codexEvent(hook Hook, p object, getenv func(string) string) Event {
	e := claudeEvent(hook, p, getenv)
	// A patch that the shell was given is in the rollout under the command's id.
	id := cmp.Or(p.get("parent_tool_use_id").Str, e.Call.ID)
	e.Call, e.Result = codexCall(id, p.get("tool_name").Str, p.get("tool_input")), ToolResult{}
	if hook.Kind == AfterTool && (e.Call.Command != "" || e.Call.Edits != nil) {
		item := findCodexItem(e.Transcript, id)
		_, e.Result, _ = codexItem(item)
		e.Result.Original = codexOriginal(item.get("changes"))
	}
	return e
}

func codexCall(id, tool string, input gjson.Result) ToolCall {
	// In a rollout, a patch is bare text.
	command := cmp.Or(input.Str, input.Get("command").Str, input.Get("cmd").Str)
	isShell := tool == "Bash" || tool == "exec_command" || tool == "shell_command"
	switch {
	case tool == "apply_patch", isShell && strings.HasPrefix(command, "apply_patch"):
		return ToolCall{ID: id, Edits: parsePatch(command)}
	case isShell:
		return ToolCall{ID: id, Command: command}
	case strings.HasPrefix(tool, "mcp__"):
		return otherCall(id, tool, input)
	}
	return claudeCall(id, tool, input)
}

func codexSessions(getenv func(string) string) (sessions []usage.Session) {
	dir := getenv("CODEX_HOME")
	if dir == "" && home.User(getenv) == "" {
		return nil
	}
	dir = cmp.Or(dir, filepath.Join(home.User(getenv), ".codex"))
	for _, folder := range []string{"sessions", "archived_sessions"} {
		for _, path := range findTranscripts(filepath.Join(dir, folder), rolloutPrefix) {
			id := strings.TrimSuffix(filepath.Base(path), ".jsonl")
			if n := len(rolloutPrefix + "2006-01-02T15-04-05-"); len(id) > n {
				id = id[n:]
			}
			sessions = append(sessions, usage.Session{ID: id, Transcript: path, Harness: codexName})
		}
	}
	return sessions
}

// codexTurns reads calls both as the model made them, which is all that older versions
// write, and as completed items. In code mode the model's only call is a script, and
// the items are what that did.
func codexTurns(row object) (turns []Turn) {
	if kind := row.get("type").Str; kind != "response_item" && kind != "event_msg" {
		return nil
	}
	item := parseObject(row.get("payload").Raw)
	id, tool := item.get("call_id").Str, item.get("name").Str
	if tool == "exec" || tool == "wait" {
		return nil
	}
	switch item.get("type").Str {
	case "item_completed":
		done := parseObject(item.get("item").Raw)
		if call, result, ok := codexItem(done); ok {
			turns = finished(call, result, localPath(done.get("cwd").Str))
		}
	case "message":
		for block := range item.get("content").Values() {
			if kind := block.Get("type").Str; kind == "input_text" || kind == "output_text" {
				turns = append(turns, speech(item.get("role").Str, block.Get("text").Str)...)
			}
		}
	case "custom_tool_call":
		turns = []Turn{{Role: Call, Call: codexCall(id, tool, item.get("input"))}}
	case "function_call":
		turns = []Turn{{Role: Call, Call: codexCall(id, tool, gjson.Parse(item.get("arguments").Str))}}
	case "function_call_output", "custom_tool_call_output":
		turns = []Turn{{Role: Result, Call: ToolCall{ID: id}, Result: codexResult(joinText(item.get("output")))}}
	}
	for i := range turns {
		turns[i].Time = row.get("timestamp").Time()
	}
	return turns
}

// codexResult takes the exit code from the header above a command's output.
func codexResult(output string) ToolResult {
	r := ToolResult{Output: output, Failed: strings.HasPrefix(output, "apply_patch verification failed")}
	if !strings.HasPrefix(output, "Chunk ID:") {
		return r
	}
	header, _, _ := strings.Cut(output[:min(len(output), 300)], "\nOutput:")
	for line := range strings.SplitSeq(header, "\n") {
		r.ExitCode = cmp.Or(r.ExitCode, exitCodeAfter("Process exited with code ", line))
	}
	r.Failed = r.ExitCode != nil && *r.ExitCode != 0
	return r
}

// codexCounter is what a rollout's earlier rows say about its later ones.
type codexCounter struct {
	Turn string `json:"turn,omitempty"` // a hash
	// Itemized is set by the first token_usage_record. Older versions of Codex
	// write only token_count events; newer ones write both.
	Itemized bool  `json:"itemized,omitempty"`
	Total    int64 `json:"total,omitempty"` // the running total at the last token_count
	// Live is set once the thread has done work of its own. Until then, Copied is
	// the time of the last row that it may have copied from its parent.
	Live   bool  `json:"live,omitempty"`
	Copied int64 `json:"copied,omitempty"`
}

func (s *codexCounter) count(line []byte, c *usage.Cursor, emit func(usage.Entry)) {
	if !bytes.Contains(line, []byte(`kens"`)) && !bytes.Contains(line, []byte(`turn_context"`)) && !bytes.Contains(line, []byte(`session_meta"`)) {
		return
	}
	row := parseObject(borrow(line))
	payload, stamp := row.get("payload"), row.get("timestamp")
	entry := usage.Entry{Model: c.Model, At: millis(stamp)}
	var total usage.Tokens
	switch row.get("type").Str {
	case "session_meta":
		s.readMeta(payload, entry.At, c)
	case "turn_context":
		turn := payload.Get("turn_id")
		s.Live = s.Live || mintedSince(turn.Str, c.Thread)
		c.Model, s.Turn = text(payload.Get("model")), hash(cmp.Or(turn.Raw, stamp.Raw))
	case "token_usage_record":
		record := parseObject(payload.Raw)
		thread, running := record.get("thread_id"), record.get("thread_token_usage")
		s.Itemized = true
		entry.ID = hash(record.get("turn_id").Raw, record.get("response_id").Raw, running.Raw)
		entry.Tokens, total = codexTokens(record.get("usage")), codexTokens(running)
		entry.Replayed = c.Ancestor != "" && thread.Exists() && thread.Str != c.Thread
	case "event_msg":
		if s.Itemized {
			return
		}
		first := s.Total == 0
		entry.ID, entry.Tokens, total = s.readTokenCount(payload, stamp)
		// A fork that copies no rows may still start by repeating its parent's last.
		inherited := first && entry.Tokens != total
		entry.Replayed = c.Ancestor != "" && (s.mayBeCopy(entry.At) || inherited)
	}
	if entry.Sum() > 0 {
		entry.Mark = hash(fmt.Sprint(entry.Tokens, total))
		emit(entry)
	}
}

// readMeta reads a thread's description. A fork's own comes first, and then those of
// its ancestors, nearest first.
func (s *codexCounter) readMeta(meta gjson.Result, at int64, c *usage.Cursor) {
	get := func(path string) string { return text(meta.Get(path)) }
	id := get("id")
	parent := cmp.Or(get("forked_from_id"), get("parent_thread_id"), get("source.subagent.thread_spawn.parent_thread_id"))
	switch {
	case c.Thread == "":
		c.Thread, c.Ancestor, s.Copied = id, parent, at
	case id != c.Thread:
		c.Ancestor = cmp.Or(parent, id)
	}
}

// readTokenCount reads the last response's counts from a token_count event, unless
// the event only repeats the one before.
func (s *codexCounter) readTokenCount(event, stamp gjson.Result) (id string, used, total usage.Tokens) {
	running := event.Get("info.total_token_usage")
	sum := count(running.Get("input_tokens")) + count(running.Get("output_tokens"))
	if event.Get("type").Str != "token_count" || sum == 0 || sum == s.Total {
		return "", used, total
	}
	s.Total = sum
	return hash(cmp.Or(s.Turn, stamp.Raw), running.Raw), codexTokens(event.Get("info.last_token_usage")), codexTokens(running)
}

// mayBeCopy reports whether a row written at that time may be the parent's. A fork
// copies those in one burst as it starts.
func (s *codexCounter) mayBeCopy(at int64) bool {
	const longestPause = 3000 // milliseconds
	s.Live = s.Live || s.Copied > 0 && at-s.Copied > longestPause
	s.Copied = max(s.Copied, at)
	return !s.Live
}

// mintedSince reports whether both ids are version 7 UUIDs, which start with their
// time, and id is not the older.
func mintedSince(id, other string) bool {
	isV7 := func(s string) bool { return len(s) == 36 && s[14] == '7' }
	return isV7(id) && isV7(other) && id[:13] >= other[:13]
}

func codexTokens(counts gjson.Result) usage.Tokens {
	return withoutCache(tokens(parseObject(counts.Raw), "input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens"))
}
