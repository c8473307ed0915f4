package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/client/internal/portable"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/workspace"
)

// sendAgain gives a restored gateway what the copy had and the backup lacked, and
// reports whether that changed anything.
func (s *session) sendAgain(ctx context.Context) (changed bool, err error) {
	if s.lastReader().ReadOnly {
		return false, nil
	}
	var total api.Recovered
	for {
		lacking, ids, err := s.local.Lacking(ctx, writeBatch)
		if err != nil {
			return false, s.brokenCopy(err)
		}
		if len(ids) == 0 {
			break
		}
		var done api.Recovered
		if len(lacking.Items)+len(lacking.Deleted) > 0 {
			err = s.conn.Post(ctx, s.path("/recoveries"), lacking, &done)
		}
		unpaid := remote.Is(err, api.PaymentRequired)
		if unpaid && len(lacking.Deleted) > 0 { // deleting is free, and the rest is offered again next time
			_ = s.conn.Post(ctx, s.path("/recoveries"), api.Recovery{Deleted: lacking.Deleted}, &total)
		}
		if unpaid || outbox.Final(err) {
			s.noticeOnce("the gateway was restored from a backup, and refuses the notes that it lacked: " + err.Error())
			break
		} else if err != nil {
			return false, err
		}
		if err := s.local.Settle(ctx, ids); err != nil {
			return false, s.brokenCopy(err)
		}
		total.Items, total.Deleted = total.Items+done.Items, total.Deleted+done.Deleted
	}
	if changed = total != (api.Recovered{}); changed {
		s.opts.Notice(fmt.Sprintf("the gateway was restored from a backup, and this machine has sent again what that lacked (notes: %d, deletions: %d)", total.Items, total.Deleted))
	}
	return changed, nil
}

// ExportCopy is [Client.Export] from this machine's copy, which has no history. It
// needs no gateway, so it can save the items of one that is lost.
func ExportCopy(ctx context.Context, opts Options, w io.Writer) (items, private int, err error) {
	c, err := open(opts, func(s *session, config *home.Config) error {
		clone, joined := s.recorded(config)
		if !joined {
			return ErrNotJoined
		}
		if s.place = clone.Place; opts.Workspace != "" {
			s.place.Workspace = opts.Workspace
		}
		return s.openLocal(ctx)
	})
	if err != nil {
		return 0, 0, err
	}
	defer func() { _ = c.Close() }()
	if c.local.Touched(ctx).IsZero() {
		return 0, 0, errors.New("this machine has no complete copy of the workspace; run `memo export` where the gateway answers")
	}
	var all []api.Archived
	err = c.local.Each(ctx, func(it *workspace.Item) bool {
		all = append(all, api.Archived{Item: *it})
		return true
	})
	if err != nil {
		return 0, 0, err
	}
	slices.Reverse(all)
	return len(all), countPrivate(all), portable.WriteExport(w, c.place.Workspace, all)
}

func (s *session) embeddedDB() string { return filepath.Join(s.home, "memo.db") }

// wayBack returns the next step after a failure of the embedded gateway's database,
// or "". SQLite's words are all that the HTTP API lets through.
func (s *session) wayBack(failure string) string {
	switch {
	case strings.Contains(failure, "malformed"), strings.Contains(failure, "not a database"):
		return fmt.Sprintf("%s is damaged. Its notes are also in this machine's copies: in each repo run `memo export --copy > FILE`, "+
			"then move memo.db and its -wal and -shm files away, and in each repo run `memo init` and `memo import FILE`", s.embeddedDB())
	case isFullDisk(failure):
		return "the disk that holds " + s.home + " may be full: make room, and try again"
	}
	return ""
}

// isFullDisk covers a quota too, which SQLite reports as it does any failed write.
func isFullDisk(failure string) bool {
	return strings.Contains(failure, "disk is full") || strings.Contains(failure, "disk I/O error") || strings.Contains(failure, "no space left")
}
