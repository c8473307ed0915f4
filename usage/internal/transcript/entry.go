// Package transcript reads token counts, and nothing else, from the JSON-lines
// files that Claude Code and Codex write as a session runs.
package transcript

import (
	"hash/fnv"
	"strconv"
	"strings"
)

// Tokens counts the four kinds of token that a request is billed for. Input
// excludes what was read from the cache or written to it.
type Tokens struct {
	Input      int64 `json:"input,omitempty"`
	Output     int64 `json:"output,omitempty"`
	CacheRead  int64 `json:"cache_read,omitempty"`
	CacheWrite int64 `json:"cache_write,omitempty"`
	// CacheWrite1h is the part of CacheWrite that is kept for an hour, and costs more.
	CacheWrite1h int64 `json:"cache_write_1h,omitempty"`
}

// Plus adds u to t, kind by kind.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite, t.CacheWrite1h + u.CacheWrite1h}
}

// Max takes the larger count of each kind.
func (t Tokens) Max(u Tokens) Tokens {
	return Tokens{max(t.Input, u.Input), max(t.Output, u.Output), max(t.CacheRead, u.CacheRead), max(t.CacheWrite, u.CacheWrite),
		max(t.CacheWrite1h, u.CacheWrite1h)}
}

// Beyond is what t has more of than u, kind by kind, and never negative.
func (t Tokens) Beyond(u Tokens) Tokens {
	t = t.Max(u)
	return Tokens{t.Input - u.Input, t.Output - u.Output, t.CacheRead - u.CacheRead, t.CacheWrite - u.CacheWrite, t.CacheWrite1h - u.CacheWrite1h}
}

// Sum is the number of tokens of all kinds.
func (t Tokens) Sum() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// An Entry is one response of a model or, if Totals is set, a checkpoint.
type Entry struct {
	ID       string `json:"id"` // a hash, equal for every copy of the entry
	Model    string `json:"model,omitempty"`
	At       int64  `json:"at,omitempty"` // Unix milliseconds; 0 if unknown
	Subagent bool   `json:"subagent,omitempty"`
	Tokens
	Totals *Totals `json:"totals,omitempty"`
}

// Totals is Claude Code's own running count, which it writes on exit. It takes
// in calls that leave no row, such as compaction, and it carries over into
// resumes and forks.
type Totals struct {
	Start   int64             `json:"start"`   // when counting began, in Unix milliseconds; a fork inherits it
	Elapsed int64             `json:"elapsed"` // milliseconds counted; it only grows from a session to its forks
	Models  map[string]Tokens `json:"models"`
}

// ModelName drops the context-window suffix that a harness adds to a model's
// id in some places and not in others, as in "claude-opus-5[1m]".
func ModelName(id string) string {
	name, _, _ := strings.Cut(id, "[")
	return name
}

func hash(parts ...[]byte) string {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write(part)
		h.Write([]byte{0})
	}
	return strconv.FormatUint(h.Sum64(), 36)
}
