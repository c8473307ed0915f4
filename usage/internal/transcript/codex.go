package transcript

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// replayPause is the longest gap, in milliseconds, between the rows that a fork
// copies from its parent as it starts.
const replayPause = 3000

// codexState is what earlier rows of a rollout say about later ones.
type codexState struct {
	Model string `json:"model,omitempty"`
	Turn  string `json:"turn,omitempty"` // a hash
	// Itemized is set by the first token_usage_record. Older versions of Codex
	// write only token_count events; newer ones write both.
	Itemized bool  `json:"itemized,omitempty"`
	Total    int64 `json:"total,omitempty"` // the running total at the last token_count

	Thread   string `json:"thread,omitempty"`
	Ancestor string `json:"ancestor,omitempty"` // the earliest thread that this one is known to descend from
	// Live is set once the thread has done work of its own. Until then, Copied is
	// the time of the last row that it may have copied.
	Live   bool  `json:"live,omitempty"`
	Copied int64 `json:"copied,omitempty"`
}

// Codex is the Format of Codex's rollouts.
func Codex(line []byte, c *Cursor, emit func(Entry)) {
	if !bytes.Contains(line, []byte(`kens"`)) && !bytes.Contains(line, []byte(`turn_context"`)) && !bytes.Contains(line, []byte(`session_meta"`)) {
		return
	}
	row := pick(line, "type", "payload", "timestamp")
	entry := Entry{Model: c.Model, At: millis(row[2])}
	var usage, total []byte
	switch string(row[0]) {
	case `"session_meta"`:
		c.sessionMeta(row[1], entry.At)
	case `"turn_context"`:
		turn := pick(row[1], "model", "turn_id")
		c.Live = c.Live || mintedSince(text(turn[1]), c.Thread)
		if turn[1] == nil {
			turn[1] = row[2]
		}
		c.Model, c.Turn = text(turn[0]), hash(turn[1])
	case `"token_usage_record"`:
		record := pick(row[1], "usage", "turn_id", "response_id", "thread_token_usage", "thread_id")
		entry.Replayed = c.Ancestor != "" && record[4] != nil && text(record[4]) != c.Thread
		c.Itemized, entry.ID, usage, total = true, hash(record[1:4]...), record[0], record[3]
	case `"event_msg"`:
		if !c.Itemized {
			first := c.Total == 0
			entry.ID, usage, total = c.tokenCount(row[1], row[2])
			// A fork that copies no rows may still start by repeating its parent's last.
			inherited := first && codexTokens(usage) != codexTokens(total)
			entry.Replayed = c.Ancestor != "" && (c.copying(entry.At) || inherited)
		}
	}
	if entry.Tokens = codexTokens(usage); entry.Sum() == 0 {
		return
	}
	entry.Mark = hash(fmt.Append(nil, entry.Tokens, codexTokens(total)))
	emit(entry)
}

// copying reports whether a row written at that time may be one that was copied.
func (c *codexState) copying(at int64) bool {
	c.Live = c.Live || c.Copied > 0 && at-c.Copied > replayPause
	c.Copied = max(c.Copied, at)
	return !c.Live
}

func codexTokens(usage []byte) Tokens {
	used := tokens(usage, "input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
	used.Input = max(0, used.Input-used.CacheRead-used.CacheWrite) // Codex counts the cache as input
	return used
}

// sessionMeta reads a thread's description. A fork's own comes first, and then
// those of its ancestors, nearest first.
func (c *codexState) sessionMeta(payload []byte, at int64) {
	meta := pick(payload, "id", "forked_from_id", "parent_thread_id", "source")
	spawn := pick(pick(meta[3], "subagent")[0], "thread_spawn")[0]
	id, parent := text(meta[0]), cmp.Or(text(meta[1]), text(meta[2]), text(pick(spawn, "parent_thread_id")[0]))
	switch {
	case c.Thread == "":
		c.Thread, c.Ancestor, c.Copied = id, parent, at
	case id != c.Thread:
		c.Ancestor = cmp.Or(parent, id)
	}
}

// mintedSince reports whether both ids are version 7 UUIDs, which start with
// their time, and id is not the older.
func mintedSince(id, other string) bool {
	isV7 := func(s string) bool { return len(s) == 36 && s[14] == '7' }
	return isV7(id) && isV7(other) && id[:13] >= other[:13]
}

// tokenCount reads the usage of the last response from a token_count event,
// unless the event only repeats the one before.
func (c *codexState) tokenCount(payload, timestamp []byte) (id string, usage, total []byte) {
	event := pick(payload, "type", "info")
	info := pick(event[1], "total_token_usage", "last_token_usage")
	sum := tokens(info[0], "input_tokens", "output_tokens", "", "").Sum()
	if string(event[0]) != `"token_count"` || sum == 0 || sum == c.Total {
		return "", nil, nil
	}
	c.Total = sum
	if c.Turn == "" {
		return hash(timestamp, info[0]), info[1], info[0]
	}
	return hash([]byte(c.Turn), info[0]), info[1], info[0]
}

// Rollouts lists the rollouts under Codex's home folder, archived ones too.
func Rollouts(home string) []string {
	return append(find(filepath.Join(home, "sessions"), "rollout-"), find(filepath.Join(home, "archived_sessions"), "rollout-")...)
}

// RolloutID is the session id in a name of the form rollout-TIME-UUID.jsonl.
func RolloutID(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	if prefix := len("rollout-2006-01-02T15-04-05-"); len(name) > prefix {
		return name[prefix:]
	}
	return name
}
