package usage

import (
	"encoding/json"
	"io/fs"
	"math"
)

// All is the budget that reads a transcript to its end.
const All = math.MaxInt64

// A Source reads one harness's transcripts.
type Source interface {
	// Read emits the entries after the cursor, moves it, and returns how many bytes it
	// read. It stops soon after budget bytes. It may emit an entry more than once.
	Read(path string, c *Cursor, budget int64, emit func(Entry)) (int64, error)
	// Stat describes the file that holds a transcript.
	Stat(path string) (fs.FileInfo, error)
	// Subagents lists the transcripts of a session's subagents.
	Subagents(transcript string) []string
	// Replays reports whether a fork repeats its parent's responses under new ids.
	// If not, a copy of a response keeps its id.
	Replays() bool
}

// A Cursor is how far a Source has read a file. The zero value is its start.
type Cursor struct {
	Reader   int    `json:"reader,omitempty"` // the version of the Source that moved it
	Offset   int64  `json:"offset"`
	Mark     string `json:"mark,omitempty"`     // a hash of what was read
	Skipping bool   `json:"skipping,omitempty"` // Offset is inside an overlong line
	// Size and Modified describe the file as it was when last read to its end.
	Size     int64 `json:"size,omitempty"`
	Modified int64 `json:"modified,omitempty"` // Unix nanoseconds

	Model    string `json:"model,omitempty"`    // that the file last announced
	Thread   string `json:"thread,omitempty"`   // the file's own id for its session
	Ancestor string `json:"ancestor,omitempty"` // the earliest thread that it is known to descend from

	State json.RawMessage `json:"state,omitempty"` // the Source's own
}

// Current reports whether the file has stayed as it was when last read.
func (c *Cursor) Current(file fs.FileInfo) bool {
	return c.Size == file.Size() && c.Modified == file.ModTime().UnixNano()
}
