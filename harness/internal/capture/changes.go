package capture

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/journal"
)

const (
	baselineFile    = "baseline.json"
	baselineVersion = 1
)

type baseline struct {
	Version int `json:"version"`
	client.Baseline
}

// Begin records how the work tree stands as a session starts or is resumed, so that what
// was already changed is not put down to it.
func Begin(ctx context.Context, clone *client.Clone, session journal.Session) error {
	b, err := clone.Baseline(ctx)
	if err != nil {
		return err
	}
	return session.Save(baselineFile, baseline{baselineVersion, b})
}

// Unflushed returns the ids of the sessions whose transcripts have grown since their last
// flush, as when a harness was killed or tells of no end.
func Unflushed(stateDir string) (ids []string) {
	for _, folder := range journal.All(stateDir) {
		var s state
		folder.Load(stateFile, &s)
		about := folder.About()
		if info, err := os.Stat(about.Transcript); err == nil && info.Size() > max(s.Size, s.Transcript) {
			ids = append(ids, about.ID)
		}
	}
	return ids
}

// findChanged asks git which files the session has changed. The user and other agents
// change files too, so a file counts only if it could be this session's doing.
func (f *finder) findChanged(ctx context.Context, lastActive time.Time) error {
	const slack = 2 * time.Second // for coarse clocks
	var named []string
	for _, e := range f.events {
		if e.Kind == journal.Edit || e.Kind == journal.Write {
			named = append(named, e.Path)
		}
	}
	named = append(named, each(f.Edits, func(e edit) string { return e.Path })...)
	var b baseline
	var notBefore time.Time
	switch {
	case !f.journal.Load(baselineFile, &b) || b.Version != baselineVersion:
		// It did not start in this work tree, so the files' own times must tell.
		notBefore = cmp.Or(f.Began, time.Now())
		b.Baseline = client.Baseline{Time: notBefore, Commit: f.about.Commit}
	case !b.Time.Equal(f.Since): // it was resumed, and git no longer tells what it changed before
		f.Since, f.Earlier = b.Time, f.Task.Changed
	}
	changed, err := f.clone.ChangedSince(ctx, b.Baseline)
	if err != nil {
		return err
	}
	changed = slices.DeleteFunc(changed, func(path string) bool {
		if slices.Contains(named, path) || slices.Contains(f.Task.Changed, path) {
			return false
		}
		info, err := os.Lstat(filepath.Join(f.clone.Root, path))
		return !f.Ran || err == nil && (info.ModTime().Before(notBefore) || info.ModTime().After(lastActive.Add(slack)))
	})
	f.Task.Changed = f.Earlier
	f.Task.addChanged(changed)
	return nil
}
