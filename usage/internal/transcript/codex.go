package transcript

import (
	"bytes"
	"path/filepath"
	"strings"
)

// codexState is what earlier rows of a rollout say about later ones.
type codexState struct {
	Model string `json:"model,omitempty"`
	Turn  string `json:"turn,omitempty"` // a hash
	// Itemized is set by the first token_usage_record. Older versions of Codex
	// write only token_count events; newer ones write both.
	Itemized bool  `json:"itemized,omitempty"`
	Total    int64 `json:"total,omitempty"` // the running total at the last token_count
}

// Codex is the Format of Codex's rollouts.
func Codex(line []byte, c *Cursor) (Entry, bool) {
	if !bytes.Contains(line, []byte(`kens"`)) && !bytes.Contains(line, []byte(`turn_context"`)) {
		return Entry{}, false
	}
	row := pick(line, "type", "payload", "timestamp")
	var id string
	var usage []byte
	switch string(row[0]) {
	case `"turn_context"`:
		turn := pick(row[1], "model", "turn_id")
		if turn[1] == nil {
			turn[1] = row[2]
		}
		c.Model, c.Turn = text(turn[0]), hash(turn[1])
	case `"token_usage_record"`:
		record := pick(row[1], "usage", "turn_id", "response_id", "thread_token_usage")
		c.Itemized, id, usage = true, hash(record[1:4]...), record[0]
	case `"event_msg"`:
		if !c.Itemized {
			id, usage = c.tokenCount(row[1], row[2])
		}
	}
	used := tokens(usage, "input_tokens", "output_tokens", "cached_input_tokens", "cache_write_input_tokens")
	used.Input = max(0, used.Input-used.CacheRead-used.CacheWrite) // Codex counts the cache as input
	return Entry{ID: id, Model: c.Model, At: millis(row[2]), Tokens: used}, used.Sum() > 0
}

// tokenCount reads the usage of the last response from a token_count event,
// unless the event only repeats the one before.
func (c *codexState) tokenCount(payload, timestamp []byte) (id string, usage []byte) {
	event := pick(payload, "type", "info")
	info := pick(event[1], "total_token_usage", "last_token_usage")
	total := tokens(info[0], "input_tokens", "output_tokens", "", "").Sum()
	if string(event[0]) != `"token_count"` || total == 0 || total == c.Total {
		return "", nil
	}
	c.Total = total
	if c.Turn == "" {
		return hash(timestamp, info[0]), info[1]
	}
	return hash([]byte(c.Turn), info[0]), info[1]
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
