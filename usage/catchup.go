package usage

import (
	"errors"
	"fmt"

	"github.com/memo/memo/usage/internal/ledger"
	"github.com/memo/memo/usage/internal/transcript"
)

// CatchUp reads every known transcript to its end, and the rollouts under
// codexHome (usually ~/.codex; "" for none). It does all that it can, so an
// error is a warning that some counts are behind. Damaged ledgers are left for
// Report to name.
func (ls Ledgers) CatchUp(codexHome string) error {
	errs := ls.recordRollouts(codexHome)
	files, err := ls.folder.Files()
	for _, file := range files {
		if err := file.Locked(catchUpWait, func() error { return catchUp(file) }); err != nil {
			errs = append(errs, fmt.Errorf("update %s: %w", file.Path(), err))
		}
	}
	return errors.Join(append(errs, err)...)
}

func catchUp(file ledger.File) error {
	l, err := file.Load()
	if err != nil {
		return nil
	}
	if _, err := file.Entries(l); err != nil && !modified(l.Transcript).IsZero() {
		l.Parts, l.Recent, l.Cursors = 0, nil, nil // a part is lost, but can be read again
	}
	moved, err := read(l, transcript.All)
	if moved {
		err = errors.Join(err, file.Save(l))
	}
	return err
}

// recordRollouts records Codex's sessions, which no hook need have announced.
func (ls Ledgers) recordRollouts(home string) (errs []error) {
	if home == "" {
		return nil
	}
	pruned := ls.folder.Pruning().Cutoff
	for _, path := range transcript.Rollouts(home) {
		s := Session{ID: transcript.RolloutID(path), Transcript: path, Harness: Codex}
		if modified(path).Before(pruned) && !ls.folder.File(s.ID).Exists() {
			continue
		}
		if err := ls.advance(s, catchUpWait, 0); !errors.Is(err, ledger.ErrNewer) {
			errs = append(errs, err)
		}
	}
	return errs
}
