// Package ledger stores what one session used.
//
// A ledger is NAME.json, which holds the session, its cursors and its latest
// entries. Older entries move to parts/NAME/N.json and are never written again,
// so an update costs the same however long the session has run.
package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/usage/internal/transcript"
)

// Version is that of every file in the folder.
const Version = 1

// maxRecent is how many entries NAME.json holds before they become a part.
const maxRecent = 64

// ErrNewer marks a ledger that this version must leave alone.
var ErrNewer = errors.New("written by a newer memo: upgrade to read it")

// A Ledger is one session's record.
type Ledger struct {
	Version    int       `json:"version"`
	Session    string    `json:"session"`
	Harness    string    `json:"harness"`
	Model      string    `json:"model,omitempty"`
	Transcript string    `json:"transcript,omitempty"`
	Created    time.Time `json:"created"`
	Active     time.Time `json:"active,omitzero"` // of the latest response

	// Cursors are keyed by path from the transcript's folder.
	Cursors map[string]transcript.Cursor `json:"cursors,omitempty"`
	Parts   int                          `json:"parts,omitempty"`
	Recent  []transcript.Entry           `json:"entries,omitempty"`
}

type part struct {
	Version int                `json:"version"`
	Entries []transcript.Entry `json:"entries"`
}

// LastActive is when the session last got a response, or else was first seen.
func (l *Ledger) LastActive() time.Time {
	if l.Active.IsZero() {
		return l.Created
	}
	return l.Active
}

// Add appends an entry, or merges it with the last if that is the same response.
func (l *Ledger) Add(entry transcript.Entry) {
	if last := len(l.Recent) - 1; last >= 0 && l.Recent[last].ID == entry.ID && l.Recent[last].Mark == entry.Mark {
		l.Recent[last].Merge(entry)
		return
	}
	l.Recent = append(l.Recent, entry)
}

// Load reads the ledger without its parts.
func (f File) Load() (*Ledger, error) {
	var l Ledger
	if err := load(f.Path(), &l, &l.Version); err != nil {
		return nil, err
	}
	if l.Session == "" || l.Parts < 0 {
		return nil, errors.New("not a ledger")
	}
	return &l, nil
}

// Entries returns all of l's entries in the order read, each once and with its
// highest counts.
func (f File) Entries(l *Ledger) ([]transcript.Entry, error) {
	var all []transcript.Entry
	for n := range l.Parts {
		var p part
		if err := load(f.partPath(n), &p, &p.Version); err != nil {
			return nil, fmt.Errorf("part %d: %w", n, err)
		}
		all = append(all, p.Entries...)
	}
	all = append(all, l.Recent...)
	return distinct(all), nil
}

// distinct merges the rows of each response. An entry without a mark is the first
// release's, and stays only if its transcript could not be read again.
func distinct(all []transcript.Entry) []transcript.Entry {
	reread := make(map[string]bool, len(all))
	for _, entry := range all {
		if entry.Mark != "" {
			reread[entry.ID] = true
		}
	}
	index := make(map[[2]string]int, len(all))
	unique := all[:0]
	for _, entry := range all {
		key := [2]string{entry.ID, entry.Mark}
		if i, seen := index[key]; seen {
			unique[i].Merge(entry)
		} else if entry.Mark != "" || !reread[entry.ID] {
			index[key] = len(unique)
			unique = append(unique, entry)
		}
	}
	return slices.Clip(unique)
}

// Save writes the ledger. The caller holds the lock. A new part is written
// first, so a crash in between leaves only a file that the next save replaces.
func (f File) Save(l *Ledger) error {
	if len(l.Recent) > maxRecent {
		if err := os.MkdirAll(f.partsDir(), 0o700); err != nil {
			return err
		}
		if err := save(f.partPath(l.Parts), part{Version, l.Recent}); err != nil {
			return err
		}
		l.Parts, l.Recent = l.Parts+1, nil
	}
	l.Version = Version
	return save(f.Path(), l)
}

func (f File) partPath(n int) string {
	return filepath.Join(f.partsDir(), strconv.Itoa(n)+".json")
}

func load(path string, into any, version *int) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	switch {
	case *version > Version:
		return ErrNewer
	case err != nil:
		return fmt.Errorf("not a ledger: %w", err)
	case *version != Version:
		return errors.New("not a ledger: it has no version")
	}
	return nil
}

func save(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.WriteCache(path, append(data, '\n'), 0o600)
}

// Damaged reports whether an error from Load means that the content is bad, as
// opposed to absent, unreadable or too new.
func Damaged(err error) bool {
	var io *fs.PathError
	return err != nil && !errors.Is(err, ErrNewer) && !errors.As(err, &io)
}
