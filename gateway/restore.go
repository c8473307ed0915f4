package gateway

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/internal/protocol"
)

// ErrNotEmpty is Restore's refusal to overwrite a database that is in use.
var ErrNotEmpty = errors.New("already has accounts")

// Restore fills a database from a backup, or from another gateway's database, all
// or nothing. One of the two must be SQLite. Clients then see a new epoch. Unless
// replace is set, the database must be unused.
func Restore(ctx context.Context, from, to string, replace bool) (*protocol.Restored, error) {
	source, err := store.OpenSource(ctx, from) // first, so that a wrong one leaves nothing behind
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	if database.IsDamaged(ctx, to) {
		if !replace {
			return nil, fmt.Errorf("%s is damaged, or is no database; --replace sets it aside", to)
		}
		return restoreOverDamage(ctx, source, to)
	}
	target, err := store.Open(ctx, to, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = target.Close() }()
	restored, err := target.Restore(ctx, source, replace)
	if restored == nil && err == nil {
		err = fmt.Errorf("%s %w", target.Name(), ErrNotEmpty)
	}
	return restored, err
}

// restoreOverDamage keeps the damaged file, from which other tools may read more.
func restoreOverDamage(ctx context.Context, source *store.Store, to string) (restored *protocol.Restored, err error) {
	path, err := filepath.EvalSymlinks(to)
	if err != nil {
		return nil, err
	}
	aside := path + ".damaged-" + time.Now().UTC().Format("20060102-150405.000")
	err = buildFile(ctx, path, func(draft *store.Store) (err error) {
		whole := draft.Salvage(ctx, path)
		if restored, err = draft.Restore(ctx, source, true); err != nil {
			return err
		}
		if restored.To, restored.SetAside = to, aside; !whole && restored.Replaced == protocol.ReplacedSame {
			restored.Check = append(restored.Check, "Not all of the damaged database's notes could be read. "+store.CheckNotes)
		}
		return nil
	}, func() error {
		for _, suffix := range []string{"-wal", "-shm", ""} {
			if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		return nil
	})
	return restored, err
}
