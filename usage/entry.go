package usage

import "cmp"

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

// beyond is what t has more of than u, kind by kind, and never negative.
func (t Tokens) beyond(u Tokens) Tokens {
	t = t.Max(u)
	return Tokens{t.Input - u.Input, t.Output - u.Output, t.CacheRead - u.CacheRead, t.CacheWrite - u.CacheWrite, t.CacheWrite1h - u.CacheWrite1h}
}

// Sum is the number of tokens of all kinds.
func (t Tokens) Sum() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Prompt is the number of input tokens, cached or not.
func (t Tokens) Prompt() int64 { return t.Sum() - t.Output }

// An Entry is one response of a model or, if Totals is set, a checkpoint.
type Entry struct {
	ID string `json:"id"` // a hash, equal for every copy of the entry
	// Mark is a second hash, of its request or its counts, for when ID is not enough.
	// The first release wrote none.
	Mark     string `json:"mark,omitempty"`
	Reused   bool   `json:"reused,omitempty"`   // other responses may have this ID, with another Mark
	Replayed bool   `json:"replayed,omitempty"` // it may be a parent's response, with another ID and this Mark

	Model     string `json:"model,omitempty"`
	Requested string `json:"requested,omitempty"` // the model that was asked for, if named otherwise
	Speed     string `json:"speed,omitempty"`     // empty for the standard one
	At        int64  `json:"at,omitempty"`        // Unix milliseconds; 0 if unknown
	Subagent  bool   `json:"subagent,omitempty"`
	Aside     bool   `json:"aside,omitempty"` // another model's share of a response, such as an advisor's
	Tokens
	USD    float64 `json:"usd,omitempty"` // its cost, if the harness recorded one
	Totals *Totals `json:"totals,omitempty"`
}

// merge takes in a later row of the same response.
func (e *Entry) merge(row Entry) {
	e.Tokens, e.Speed, e.USD = e.Max(row.Tokens), cmp.Or(e.Speed, row.Speed), max(e.USD, row.USD)
}

// Totals is a harness's own running count, which it writes on exit. It includes
// calls that leave no row, such as compaction, and it carries over into resumes
// and forks.
type Totals struct {
	Start   int64             `json:"start"`   // when counting began, in Unix milliseconds; a fork inherits it
	Elapsed int64             `json:"elapsed"` // milliseconds counted; it only grows from a session to its forks
	Models  map[string]Tokens `json:"models"`
	// USD is what the harness billed for each model, unless it guessed at a price.
	USD map[string]float64 `json:"usd,omitempty"`
}
