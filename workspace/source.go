package workspace

import (
	"errors"
	"fmt"
	"time"
)

// Source is the place in a Markdown file from which an item was adopted.
type Source struct {
	// File is a path from the repo's root or, outside the repo, a whole one, which may
	// start with ~.
	File string `json:"file"`
	Line int    `json:"line"` // when it was adopted
	// Point identifies the words as they were last adopted. It is the item's id until
	// they are edited, and deleting the item uses up both.
	Point string `json:"point"`
	// Commit and Time say when the words were written. Commit is empty if git cannot tell.
	Commit string    `json:"commit,omitempty"`
	Time   time.Time `json:"time,omitzero"`
}

// String gives the place, as in docs/adr/7.md:12.
func (s *Source) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

func (s *Source) validate() error {
	if s != nil && (s.File == "" || len(s.File) > maxSpelling || len(s.Commit) > maxStamp || !IsID(s.Point)) {
		return errors.New("a source needs a file of at most 1,000 bytes, and a point that is spelled as an id")
	}
	return nil
}
