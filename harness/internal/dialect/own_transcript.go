package dialect

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/usage"
)

const (
	ownRowVersion = 1
	maxOwnText    = 32 << 10 // bytes of one prompt, answer or command
)

// ownTranscripts is for a harness that tells its hooks more than it writes down. The
// hooks then keep the transcript, with an [OwnRow] for each event.
func ownTranscripts() *transcripts {
	return &transcripts{own: true, turns: ownTurns, newCounter: func() counter { return new(ownCounter) }}
}

// An OwnRow is a line of a transcript that memo keeps. Its texts are redacted. Of a
// command's output it has only the errors, and of an edit's code only hashes.
type OwnRow struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Cwd     string    `json:"cwd,omitempty"`

	Prompt string `json:"prompt,omitempty"`
	Answer string `json:"answer,omitempty"`

	Call       string `json:"call,omitempty"` // its id
	Command    string `json:"command,omitempty"`
	Background bool   `json:"background,omitempty"`
	Read       string `json:"read,omitempty"`
	Edits      []Edit `json:"edits,omitempty"`
	Failed     bool   `json:"failed,omitempty"`
	ExitCode   *int   `json:"exit,omitempty"`
	Errors     string `json:"errors,omitempty"`

	Used usage.Entry `json:"used,omitzero"`
}

// OwnRow returns the event's row, and reports whether it has one. Without withTurns,
// only token counts make a row.
func (e Event) OwnRow(withTurns bool) (OwnRow, bool) {
	clean := func(text string) string { return textfmt.HeadBytes(redact.Text(text), maxOwnText) }
	row := OwnRow{Version: ownRowVersion, Time: time.Now().UTC()}
	switch {
	case e.Used.Sum() > 0:
		row.Used, row.Used.At = e.Used, row.Time.UnixMilli()
	case !withTurns:
		return row, false
	case e.Prompt != "" || e.Answer != "":
		row.Prompt, row.Answer = clean(e.Prompt), clean(e.Answer)
	case e.Kind == AfterTool && (e.Call.Command != "" || e.Call.Read != "" || e.Call.Edits != nil):
		row.Cwd, row.Call, row.Read = e.Cwd, e.Call.ID, e.Call.Read
		row.Command, row.Background = clean(e.Call.Command), e.Call.Background
		for _, edit := range e.Call.Edits {
			row.Edits = append(row.Edits, Edit{edit.File, home.Name(edit.Old), home.Name(edit.New)})
		}
		if row.Failed, row.ExitCode = e.Result.Failed, e.Result.ExitCode; row.Failed {
			row.Errors = clean(strings.Join(e.Result.Errors(), "\n"))
		}
	default:
		return row, false
	}
	return row, true
}

func ownTurns(row object) (turns []Turn) {
	switch {
	case row.get("v").Int() != ownRowVersion, row.get("used").Exists():
	case row.get("prompt").Exists():
		turns = []Turn{{Role: User, Text: row.get("prompt").Str}}
	case row.get("answer").Exists():
		turns = []Turn{{Role: Agent, Text: row.get("answer").Str}}
	default:
		call := ToolCall{ID: row.get("call").Str, Command: row.get("command").Str, Background: row.get("background").Bool(), Read: row.get("read").Str}
		for edit := range row.get("edits").Values() {
			call.Edits = append(call.Edits, Edit{edit.Get("File").Str, edit.Get("Old").Str, edit.Get("New").Str})
		}
		result := ToolResult{Failed: row.get("failed").Bool(), Output: row.get("errors").Str}
		if code := row.get("exit"); code.Exists() {
			result.ExitCode = new(int(code.Int()))
		}
		turns = finished(call, result, "")
	}
	for i := range turns {
		turns[i].Time, turns[i].Cwd = row.get("time").Time(), row.get("cwd").Str
	}
	return turns
}

type ownCounter struct{}

func (*ownCounter) count(line []byte, _ *usage.Cursor, emit func(usage.Entry)) {
	var row OwnRow
	if json.Unmarshal(line, &row) == nil && row.Version == ownRowVersion && row.Used.Sum() > 0 {
		emit(row.Used)
	}
}
