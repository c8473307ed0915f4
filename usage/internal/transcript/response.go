package transcript

import (
	"bytes"
	"fmt"
)

// shortestUniqueID is the length, with its quotes, below which an id is taken for
// a relay's constant or counter. Those of real providers are random, and longer.
const shortestUniqueID = 20

// A responseRow is the raw fields by which a row of Claude Code's is assigned to a
// response. Each block of a response has a row of its own.
type responseRow struct {
	id, stop, content []byte // the message's
	uuid, parent      []byte
	requestID         []byte // the server's, if it gave one
	requestRef        []byte // Claude Code's own, in newer versions
}

// response is what is remembered of the latest one, as of its latest row. Its
// strings are hashes.
type response struct {
	ID       string `json:"id"`
	Mark     string `json:"mark"`
	Reused   bool   `json:"reused,omitempty"`
	Request  string `json:"request,omitempty"`
	Row      string `json:"row"`
	Block    string `json:"block"` // its type
	At       int64  `json:"at"`
	Used     Tokens `json:"used"`
	Partial  bool   `json:"partial,omitempty"`  // its counts were not final
	Answered bool   `json:"answered,omitempty"` // by the user or a tool, since
}

// awaitsUser reports whether the user's rows are needed to tell where it ends.
func (last *response) awaitsUser() bool { return last.ID != "" && last.Request == "" && !last.Answered }

// identify gives an entry the ID and Mark of the latest response if the row goes on
// with that, or else new ones. A message's id cannot decide this, because a relay
// may give every response the same one, or none.
func (last *response) identify(entry *Entry, row responseRow) {
	next := response{ID: hash(row.id), Row: hash(row.uuid), At: entry.At, Used: entry.Tokens, Partial: string(row.stop) == "null"}
	if text(row.requestID) != "" || text(row.requestRef) != "" {
		next.Request = hash(row.requestID, row.requestRef)
	}
	if blocks := elements(row.content); blocks != nil {
		next.Block = hash(pick(blocks[0], "type")[0])
	}
	sameID, sameRequest := next.ID == last.ID, next.Request != "" && next.Request == last.Request
	next.Reused = sameID || len(row.id) < shortestUniqueID
	switch {
	case sameRequest && row.requestRef != nil, sameID && last.goesOnWith(next, row):
		next.ID, next.Mark, next.Reused = last.ID, last.Mark, last.Reused
	case next.Request != "" && !sameRequest:
		next.Mark = hash(fmt.Append(nil, next.Request, next.Used.Prompt()))
	case sameID && next.At == last.At && next.Row != last.Row:
		next.Mark = hash([]byte(last.Mark))
	default:
		next.Mark = hash(fmt.Append(nil, next.At, next.Used.Prompt()))
	}
	*last = next
	entry.ID, entry.Mark, entry.Reused = next.ID, next.Mark, next.Reused
}

// goesOnWith reports whether a row with the same message id is of the same response.
func (last *response) goesOnWith(next response, row responseRow) bool {
	const sameMoment = 1000 // milliseconds
	switch {
	case next.Request != last.Request:
		return false
	case !last.Partial && last.Used.Prompt() > 0 && next.Used.Prompt() != last.Used.Prompt():
		return false
	case next.Request != "":
		return true
	case last.Answered: // a tool may finish while the next call is still arriving
		toolUse := hash([]byte(`"tool_use"`))
		return last.Block == toolUse && next.Block == toolUse
	}
	// With nothing in between, only a relay's later row that adds nothing is another.
	adds := next.Block != last.Block || next.Used.Output > last.Used.Output || row.parent != nil && hash(row.parent) == last.Row
	return adds || next.At-last.At < sameMoment || bytes.HasPrefix(row.id, []byte(`"msg_`))
}
