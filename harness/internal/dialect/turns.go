package dialect

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/memo/memo/usage"
)

// Role says what a Turn is.
type Role int

// The roles.
const (
	User Role = iota
	Agent
	Call
	Result
	// injected is no turn, but a hook's text that the harness will record as the user's.
	injected
)

// A Turn is one piece of a conversation. Thinking, subagents' rows and all that a
// harness or a hook added are not turns.
type Turn struct {
	Role Role
	Time time.Time // zero if not given
	Cwd  string    // likewise; a relative one is from the root

	Text   string   // of the User or the Agent
	Call   ToolCall // a Result has only the ID of its Call
	Result ToolResult
}

// Turns visits a transcript's turns from offset to end, and returns the next offset.
// It stops before a row that is still being written, and before a call that has no
// result yet. A call that the transcript records in two forms is visited in the first.
func (d *Dialect) Turns(path string, offset, end int64, visit func(Turn)) (next int64, err error) {
	if d.store != nil {
		return d.store.turns(path, offset, end, visit)
	}
	if d.transcripts == nil {
		return offset, nil
	}
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return offset, nil // nothing was said, or it was cleaned up
	} else if err != nil {
		return offset, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return offset, err
	}
	if offset > info.Size() {
		offset = 0 // it was replaced
	}

	var held []Turn                 // until each of their calls has a result
	open := map[string]bool{}       // the ids of those calls
	unanswered := map[string]bool{} // the same, and those that are no longer waited for
	var hookTexts []string
	next, size := offset, max(min(end, info.Size())-offset, 0)
	_, err = scanLines(io.NewSectionReader(file, offset, size), size, usage.All, &usage.Cursor{Offset: offset}, func(line []byte, end int64) {
		row := parseObject(string(line))
		if row == nil {
			return
		}
		for _, turn := range d.transcripts.turns(row) {
			if turn.Role == injected {
				hookTexts = append(hookTexts, userWords(turn.Text))
			}
			if turn.Role == injected || turn.Role == User && slices.Contains(hookTexts, turn.Text) {
				continue
			}
			switch id := turn.Call.ID; {
			case turn.Role == Call && open[id], turn.Role == Result && !unanswered[id]:
				continue
			case turn.Role == Call:
				open[id], unanswered[id] = true, true
			case turn.Role == Result:
				delete(open, id)
				delete(unanswered, id)
			case turn.Role == User:
				clear(open) // a session that was killed never got the results
			}
			held = append(held, turn)
		}
		if len(open) == 0 {
			for _, turn := range held {
				visit(turn)
			}
			held, next = nil, end
		}
	})
	return next, err
}

// OfSubagent returns the dialect whose Turns read a subagent's transcript. The User's
// turns there are its parent's words.
func (d *Dialect) OfSubagent() *Dialect {
	if d.transcripts == nil || d.transcripts.subagentTurns == nil {
		return d
	}
	other, rows := *d, *d.transcripts
	other.transcripts, rows.turns = &rows, rows.subagentTurns
	return &other
}

// speech returns the turn for a text of the user or the assistant, if it is one.
func speech(role, text string) []Turn {
	if role == "assistant" {
		return []Turn{{Role: Agent, Text: text}}
	}
	if words := userWords(text); role == "user" && words != "" {
		return []Turn{{Role: User, Text: words}}
	}
	return nil
}

// finished returns the turns of a call that is recorded along with its result.
func finished(call ToolCall, result ToolResult, cwd string) []Turn {
	return []Turn{{Role: Call, Call: call, Cwd: cwd}, {Role: Result, Call: ToolCall{ID: call.ID}, Result: result, Cwd: cwd}}
}

// joinText reads content that is a string, or a list of blocks that have a text.
func joinText(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for block := range content.Values() {
		texts = append(texts, block.Get("text").Str)
	}
	return strings.Join(texts, "\n")
}
