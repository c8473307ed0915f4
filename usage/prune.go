package usage

import (
	"errors"
	"fmt"
	"time"

	"github.com/memo/memo/usage/internal/ledger"
	"github.com/memo/memo/usage/internal/transcript"
)

// Prune deletes the ledgers of sessions that have been idle for longer than
// idle, and returns how many. CatchUp does not bring them back.
func (ls Ledgers) Prune(now time.Time, idle time.Duration) (deleted int, err error) {
	if idle <= 0 {
		return 0, fmt.Errorf("cannot prune ledgers idle for %s: give a positive time, such as 30d", idle)
	}
	cutoff := now.Add(-idle)
	if err := ls.folder.SetPruning(now, cutoff); err != nil {
		return 0, err
	}
	files, err := ls.folder.Files()
	for _, file := range append(files, ls.folder.Orphans()...) {
		failure := file.Locked(0, func() error {
			if !file.Exists() {
				return file.Remove()
			}
			if !idleSince(file, cutoff) {
				return nil
			}
			err := file.Remove()
			if err == nil {
				deleted++
			}
			return err
		})
		if !errors.Is(failure, ledger.ErrBusy) { // in use, so not idle
			err = errors.Join(err, failure)
		}
	}
	return deleted, err
}

// PruneDaily is Prune, unless one ran in the last day or idle is not positive,
// which keeps ledgers forever. Call it before Record, which it could otherwise
// undo for an old session that is being resumed.
func (ls Ledgers) PruneDaily(now time.Time, idle time.Duration) (deleted int, err error) {
	if idle <= 0 || now.Sub(ls.folder.Pruning().Ran).Abs() < 24*time.Hour {
		return 0, nil
	}
	return ls.Prune(now, idle)
}

func idleSince(file ledger.File, cutoff time.Time) bool {
	untouched := modified(file.Path()).Before(cutoff)
	l, err := file.Load()
	if err != nil {
		return untouched && ledger.Damaged(err)
	}
	cursor := l.Cursors[cursorKey(l, l.Transcript)]
	if info, err := transcript.Stat(l.Transcript); err == nil && !cursor.Current(info) && info.ModTime().After(cutoff) {
		return false // it ran with no status line to update the ledger
	}
	return untouched || l.LastActive().Before(cutoff)
}
