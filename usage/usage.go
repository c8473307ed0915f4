// Package usage keeps a ledger of the tokens that each agent session used, read
// from the harness's own transcript, and adds the ledgers up by model.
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
	"maps"
	"path/filepath"
	"strings"
	"time"

	"github.com/memo/memo/usage/internal/ledger"
	"github.com/memo/memo/usage/internal/transcript"
)

// The harnesses whose transcripts can be read.
const (
	Claude = "claude"
	Codex  = "codex"
)

const (
	// renderBudget is how many bytes of transcript one Update reads, which
	// keeps it to a few milliseconds.
	renderBudget = 3 << 20
	// How long a hook, and a report, wait for another process's update.
	recordWait  = 200 * time.Millisecond
	catchUpWait = 2 * time.Second
)

// A Session is what a harness says of itself. Only ID is required; a field left
// empty keeps the value recorded earlier.
type Session struct {
	ID         string
	Model      string
	Transcript string // the file need not exist yet
	Harness    string // Claude or Codex; if never given, the transcript's name decides
}

// Ledgers is a folder of ledgers. Any number of processes may use it at once,
// and any of its files may be deleted at any time.
type Ledgers struct{ folder ledger.Folder }

// In returns the ledgers in dir, which is made at the first write.
func In(dir string) Ledgers { return Ledgers{ledger.Folder(dir)} }

// Record notes a session, so that CatchUp finds its transcript and savings find
// its model. It reads no transcript.
func (ls Ledgers) Record(s Session) error { return ls.advance(s, recordWait, 0) }

// Update records a session and counts what its transcripts have gained. It
// never waits: it returns at once if another process is at the same work, and
// it reads a few megabytes at most, leaving the rest to the next call.
func (ls Ledgers) Update(s Session) error {
	if err := ls.advance(s, 0, renderBudget); !errors.Is(err, ledger.ErrBusy) {
		return err
	}
	return nil
}

// Model returns the model that a session last answered with, else the one that
// it announced, or "" for a session that has no ledger.
func (ls Ledgers) Model(session string) string {
	file := ls.folder.File(session)
	if !file.Exists() {
		return ""
	}
	_ = ls.Update(Session{ID: session}) // a headless run has no status line to do it
	l, err := file.Load()
	if err != nil {
		return ""
	}
	return cmp.Or((&history{l, l.Recent}).modelAt(time.Now()), l.Cursors[cursorKey(l, l.Transcript)].Model)
}

// advance brings a session's ledger forward by up to budget bytes. A damaged
// ledger is started again from the transcript.
func (ls Ledgers) advance(s Session, wait time.Duration, budget int64) error {
	if s.ID == "" {
		return errors.New("the session has no id")
	}
	file := ls.folder.File(s.ID)
	return file.Locked(wait, func() error {
		l, err := file.Load()
		if errors.Is(err, fs.ErrNotExist) || ledger.Damaged(err) {
			l = &ledger.Ledger{Created: time.Now()}
		} else if err != nil {
			return fmt.Errorf("ledger %s: %w", file.Path(), err)
		}
		described := describe(l, s)
		moved, err := read(l, budget)
		if described || moved {
			err = errors.Join(err, file.Save(l))
		}
		return err
	})
}

// describe copies what is known of s into l, and reports whether any was new.
func describe(l *ledger.Ledger, s Session) bool {
	if path, err := filepath.Abs(s.Transcript); err == nil && s.Transcript != "" {
		s.Transcript = path
	}
	was := Session{l.Session, l.Model, l.Transcript, l.Harness}
	l.Session = s.ID
	l.Model = cmp.Or(transcript.ModelName(s.Model), l.Model)
	l.Transcript = cmp.Or(s.Transcript, l.Transcript)
	l.Harness = cmp.Or(s.Harness, l.Harness)
	if l.Harness == "" && l.Transcript != "" {
		l.Harness = Claude
		if strings.HasPrefix(filepath.Base(l.Transcript), "rollout-") {
			l.Harness = Codex
		}
	}
	return was != Session{l.Session, l.Model, l.Transcript, l.Harness}
}

// read adds up to budget bytes of the session's transcripts to l, and reports
// whether any cursor moved.
func read(l *ledger.Ledger, budget int64) (moved bool, err error) {
	if l.Transcript == "" || budget == 0 {
		return false, nil
	}
	format, paths := transcript.Codex, []string{l.Transcript}
	if l.Harness != Codex {
		format, paths = transcript.Claude, append(paths, transcript.Subagents(l.Transcript)...)
	}
	cursors := make(map[string]transcript.Cursor, len(paths))
	maps.Copy(cursors, l.Cursors)
	for i := 0; i < len(paths) && budget > 0; i++ {
		key := cursorKey(l, paths[i])
		cursor := cursors[key]
		n, readErr := cursor.Read(paths[i], format, budget, func(entry transcript.Entry) {
			entry.Subagent = entry.Subagent || i > 0
			add(l, entry, paths[i])
		})
		if !errors.Is(readErr, fs.ErrNotExist) { // not written yet, or cleaned up since
			err = errors.Join(err, readErr)
		}
		if cursor != cursors[key] {
			cursors[key], moved = cursor, true
		}
		budget -= n
	}
	l.Cursors = cursors
	return moved, err
}

func cursorKey(l *ledger.Ledger, path string) string {
	return strings.TrimPrefix(path, filepath.Dir(l.Transcript)+string(filepath.Separator))
}

func add(l *ledger.Ledger, entry transcript.Entry, path string) {
	if entry.Totals == nil {
		entry.Model = cmp.Or(entry.Model, l.Model)
		at := time.UnixMilli(entry.At)
		if entry.At == 0 {
			at = modified(path)
		}
		if at.After(l.Active) {
			l.Active = at
		}
	}
	l.Add(entry)
}

// modified is the zero time for a file that is gone.
func modified(path string) time.Time {
	info, err := transcript.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
