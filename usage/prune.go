package usage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/memo/memo/internal/home"
)

// pruneRecord is what the folder remembers of earlier prunes.
type pruneRecord struct {
	Version int       `json:"version"`
	Ran     time.Time `json:"ran"`
	Cutoff  time.Time `json:"cutoff"` // the latest time before which ledgers were deleted
}

func (ls Ledgers) prunePath() string { return filepath.Join(ls.dir, ".pruned.json") }

// lastPrune is the zero value if there was no prune, or its record is lost.
func (ls Ledgers) lastPrune() pruneRecord {
	var last pruneRecord
	if loadJSON(ls.prunePath(), &last, &last.Version) != nil {
		return pruneRecord{}
	}
	return last
}

// Prune deletes the ledgers of sessions that have been idle for longer than
// idle, and returns how many. CatchUp does not bring them back.
func (ls Ledgers) Prune(now time.Time, idle time.Duration) (deleted int, err error) {
	if idle <= 0 {
		return 0, fmt.Errorf("cannot prune ledgers idle for %s: give a positive time, such as 30d", idle)
	}
	cutoff := now.Add(-idle)
	record := pruneRecord{version, now, cutoff}
	if earlier := ls.lastPrune().Cutoff; earlier.After(cutoff) {
		record.Cutoff = earlier
	}
	if err := home.CacheJSON(ls.prunePath(), record); err != nil {
		return 0, err
	}
	files, err := ls.files()
	for _, file := range append(files, ls.orphans()...) {
		failure := file.locked(0, func() error {
			exists := file.exists()
			if exists && !ls.idleSince(file, cutoff) {
				return nil
			}
			err := file.remove()
			if exists && err == nil {
				deleted++
			}
			return err
		})
		if !errors.Is(failure, errBusy) { // in use, so not idle
			err = errors.Join(err, failure)
		}
	}
	return deleted, err
}

// PruneDaily is Prune, unless one ran in the last day or idle is not positive,
// which keeps ledgers forever. Call it before Record, which it could otherwise
// undo for an old session that is being resumed.
func (ls Ledgers) PruneDaily(now time.Time, idle time.Duration) (deleted int, err error) {
	if idle <= 0 || now.Sub(ls.lastPrune().Ran).Abs() < 24*time.Hour {
		return 0, nil
	}
	return ls.Prune(now, idle)
}

func (ls Ledgers) idleSince(file ledgerFile, cutoff time.Time) bool {
	info, err := os.Stat(file.path())
	untouched := err != nil || info.ModTime().Before(cutoff)
	l, err := file.load()
	if err != nil {
		return untouched && errors.Is(err, errDamaged)
	}
	cursor := l.mainCursor()
	if info := ls.stat(l.Harness, l.Transcript); info != nil && !cursor.Current(info) && info.ModTime().After(cutoff) {
		return false // it ran with no status line to update the ledger
	}
	return untouched || l.lastActive().Before(cutoff)
}
