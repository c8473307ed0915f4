// Package usage keeps a ledger of the tokens that each agent session used, and adds
// the ledgers up by model. It knows no harness: a [Source] reads the transcripts.
//
// A session-start hook calls [Ledgers.Record] and a status line calls
// [Ledgers.Update]. A report calls [Ledgers.CatchUp], then [Ledgers.Report].
//
// Ledgers hold counts, times, ids and paths, never text from a transcript. The
// package has no way to send them anywhere: it links no network code.
//
// This package is not for users, whose Go API is package client and the agent runner.
// It is exported for memo's other folders, and may change in any release.
package usage

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"time"
)

const (
	// updateBudget is how many bytes of transcript one Update reads, which
	// keeps it to a few milliseconds.
	updateBudget = 3 << 20
	// How long a hook, and a report, wait for another process's update.
	recordWait  = 200 * time.Millisecond
	catchUpWait = 2 * time.Second
	// modelWait is many times the pause between a harness's writes to its transcript.
	modelWait = 2 * time.Second
)

// A Session is what a harness says of itself. Only ID is required; a field left
// empty keeps the value recorded earlier.
type Session struct {
	ID         string
	Model      string
	Transcript string // the file need not exist yet
	Harness    string // the name of the Source that reads it
}

// Ledgers is a folder of ledgers. Any number of processes may use it at once,
// and any of its files may be deleted at any time.
type Ledgers struct {
	dir     string
	sources map[string]Source
}

// In returns the ledgers in dir, which is made at the first write. The sources are
// keyed by harness.
func In(dir string, sources map[string]Source) Ledgers { return Ledgers{dir, sources} }

// Record notes a session, so that CatchUp finds its transcript and savings find
// its model. It reads no transcript.
func (ls Ledgers) Record(s Session) error { return ls.advance(s, recordWait, 0) }

// Update records a session and counts what its transcripts have gained. It
// never waits: it returns at once if another process is at the same work, and
// it reads a few megabytes at most, leaving the rest to the next call.
func (ls Ledgers) Update(s Session) error {
	if err := ls.advance(s, 0, updateBudget); !errors.Is(err, errBusy) {
		return err
	}
	return nil
}

// Model returns the model that a session last answered with, else the one that
// it announced, or "" for a session that has no ledger.
func (ls Ledgers) Model(session string) string {
	file := ls.file(session)
	if !file.exists() {
		return ""
	}
	_ = ls.Update(Session{ID: session}) // a headless run has no status line to do it
	l, err := file.load()
	if err != nil {
		return ""
	}
	return cmp.Or((&history{ledger: l, entries: l.Recent}).modelAt(time.Now()), l.mainCursor().Model)
}

// AwaitModel waits a moment for a recorded session's model to be known. A headless
// harness may name it only in a transcript that it writes after it has begun to call tools.
func (ls Ledgers) AwaitModel(session string) {
	deadline := time.Now().Add(modelWait)
	for ls.file(session).exists() && ls.Model(session) == "" && time.Now().Before(deadline) {
		time.Sleep(20 * time.Millisecond)
	}
}

// CatchUp records the sessions that were found on disk, unless they were pruned, and
// then reads every known transcript to its end. It does all that it can, so an error
// only warns that some counts are behind. Damaged ledgers are left for Report to name.
func (ls Ledgers) CatchUp(found ...Session) error {
	var errs []error
	pruned := ls.lastPrune().Cutoff
	for _, s := range found {
		if ls.modified(s.Harness, s.Transcript).Before(pruned) && !ls.file(s.ID).exists() {
			continue
		}
		if err := ls.advance(s, catchUpWait, 0); !errors.Is(err, errNewer) {
			errs = append(errs, err)
		}
	}
	files, err := ls.files()
	for _, file := range files {
		if err := file.locked(catchUpWait, func() error { return ls.catchUp(file) }); err != nil {
			errs = append(errs, fmt.Errorf("update %s: %w", file.path(), err))
		}
	}
	return errors.Join(append(errs, err)...)
}

func (ls Ledgers) catchUp(file ledgerFile) error {
	l, err := file.load()
	if err != nil {
		return nil
	}
	if _, err := file.entries(l); err != nil && !ls.modified(l.Harness, l.Transcript).IsZero() {
		l.Parts, l.Recent, l.Cursors = 0, nil, nil // a part is lost, but can be read again
	}
	moved, err := ls.read(l, All)
	if moved {
		err = errors.Join(err, file.save(l))
	}
	return err
}

// advance brings a session's ledger forward by up to budget bytes. A damaged
// ledger is started again from the transcript.
func (ls Ledgers) advance(s Session, wait time.Duration, budget int64) error {
	if s.ID == "" {
		return errors.New("the session has no id")
	}
	file := ls.file(s.ID)
	return file.locked(wait, func() error {
		l, err := file.load()
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) {
			l = &ledger{Created: time.Now()}
		} else if err != nil {
			return fmt.Errorf("ledger %s: %w", file.path(), err)
		}
		changed := l.describe(s)
		moved, err := ls.read(l, budget)
		if changed || moved {
			err = errors.Join(err, file.save(l))
		}
		return err
	})
}

// describe copies what is known of s into l, and reports whether any of it was new.
func (l *ledger) describe(s Session) bool {
	if path, err := filepath.Abs(s.Transcript); err == nil && s.Transcript != "" {
		s.Transcript = path
	}
	was := Session{l.Session, l.Model, l.Transcript, l.Harness}
	l.Session = s.ID
	l.Model = cmp.Or(ModelName(s.Model), l.Model)
	l.Transcript = cmp.Or(s.Transcript, l.Transcript)
	l.Harness = cmp.Or(s.Harness, l.Harness)
	return was != Session{l.Session, l.Model, l.Transcript, l.Harness}
}

// read adds up to budget bytes of the session's transcripts to l, and reports
// whether any cursor moved.
func (ls Ledgers) read(l *ledger, budget int64) (moved bool, err error) {
	source := ls.sources[l.Harness]
	if source == nil || l.Transcript == "" || budget == 0 {
		return false, nil
	}
	if l.Cursors == nil {
		l.Cursors = map[string]Cursor{}
	}
	for _, path := range append([]string{l.Transcript}, source.Subagents(l.Transcript)...) {
		key := l.cursorKey(path)
		cursor := l.Cursors[key]
		n, readErr := source.Read(path, &cursor, budget, func(entry Entry) {
			entry.Subagent = entry.Subagent || path != l.Transcript
			at := time.UnixMilli(entry.At)
			if entry.At == 0 {
				at = ls.modified(l.Harness, path)
			}
			l.add(entry, at)
		})
		if !errors.Is(readErr, fs.ErrNotExist) { // not written yet, or cleaned up since
			err = errors.Join(err, readErr)
		}
		if !reflect.DeepEqual(cursor, l.Cursors[key]) {
			l.Cursors[key], moved = cursor, true
		}
		if budget -= n; budget <= 0 {
			break
		}
	}
	return moved, err
}

// stat returns nil for a transcript that is gone, or that no source can read.
func (ls Ledgers) stat(harness, path string) fs.FileInfo {
	if source := ls.sources[harness]; source != nil {
		if info, err := source.Stat(path); err == nil {
			return info
		}
	}
	return nil
}

// modified is the zero time where stat is nil.
func (ls Ledgers) modified(harness, path string) time.Time {
	if info := ls.stat(harness, path); info != nil {
		return info.ModTime()
	}
	return time.Time{}
}
