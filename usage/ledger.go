package usage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/problem"
)

const (
	// version is that of every file in the folder.
	version = 1
	// maxRecent is how many entries a ledger holds before they become a part.
	maxRecent = 64
)

const (
	errNewer   problem.Sentinel = "written by a newer memo: upgrade to read it"
	errDamaged problem.Sentinel = "not a ledger"
	errBusy    problem.Sentinel = "another memo is updating this ledger"
)

// A ledger is one session's record, in NAME.json. Its older entries move to
// parts/NAME/N.json and are never written again, so an update costs the same however
// long the session has run.
type ledger struct {
	Version    int       `json:"version"`
	Session    string    `json:"session"`
	Harness    string    `json:"harness"`
	Model      string    `json:"model,omitempty"`
	Transcript string    `json:"transcript,omitempty"`
	Created    time.Time `json:"created"`
	Active     time.Time `json:"active,omitzero"` // of the latest response

	// Cursors are keyed by path from the transcript's folder.
	Cursors map[string]Cursor `json:"cursors,omitempty"`
	Parts   int               `json:"parts,omitempty"`
	Recent  []Entry           `json:"entries,omitempty"`
}

type part struct {
	Version int     `json:"version"`
	Entries []Entry `json:"entries"`
}

func (l *ledger) cursorKey(path string) string {
	return strings.TrimPrefix(path, filepath.Dir(l.Transcript)+string(filepath.Separator))
}

func (l *ledger) mainCursor() Cursor { return l.Cursors[l.cursorKey(l.Transcript)] }

// lastActive is when the session last got a response, or else was first seen.
func (l *ledger) lastActive() time.Time {
	if l.Active.IsZero() {
		return l.Created
	}
	return l.Active
}

// add appends an entry, or merges it with the last if that is the same response.
func (l *ledger) add(entry Entry, at time.Time) {
	if entry.Totals == nil {
		entry.Model = cmp.Or(entry.Model, l.Model)
		if at.After(l.Active) {
			l.Active = at
		}
	}
	if last := len(l.Recent) - 1; last >= 0 && l.Recent[last].ID == entry.ID && l.Recent[last].Mark == entry.Mark {
		l.Recent[last].merge(entry)
		return
	}
	l.Recent = append(l.Recent, entry)
}

// load reads the ledger without its parts.
func (f ledgerFile) load() (*ledger, error) {
	var l ledger
	if err := loadJSON(f.path(), &l, &l.Version); err != nil {
		return nil, err
	}
	if l.Session == "" || l.Parts < 0 {
		return nil, errDamaged
	}
	return &l, nil
}

// entries returns those of l's parts and then its own, with any repeats.
func (f ledgerFile) entries(l *ledger) (all []Entry, err error) {
	for n := range l.Parts {
		var p part
		if err := loadJSON(f.partPath(n), &p, &p.Version); err != nil {
			return nil, fmt.Errorf("part %d: %w", n, err)
		}
		all = append(all, p.Entries...)
	}
	return append(all, l.Recent...), nil
}

// save writes the ledger. The caller holds the lock. A new part is written
// first, so a crash in between leaves only a file that the next save replaces.
func (f ledgerFile) save(l *ledger) error {
	if len(l.Recent) > maxRecent {
		if err := home.CacheJSON(f.partPath(l.Parts), part{version, l.Recent}); err != nil {
			return err
		}
		l.Parts, l.Recent = l.Parts+1, nil
	}
	l.Version = version
	return home.CacheJSON(f.path(), l)
}

// loadJSON decodes a file, and checks the version that it thereby puts in got.
func loadJSON(path string, into any, got *int) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	switch {
	case *got > version:
		return errNewer
	case err != nil:
		return fmt.Errorf("%w: %w", errDamaged, err)
	case *got != version:
		return fmt.Errorf("%w: it has no version", errDamaged)
	}
	return nil
}
