package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
)

// maxResends bounds how often one batch is sent to a gateway that keeps losing it.
const maxResends = 5

// sendAgain gives a restored gateway what the copy had and the gateway lacks. Removals go
// first and by themselves, since they are free and nothing else should hold them up.
func (s *session) sendAgain(ctx context.Context) error {
	if s.lastReader().ReadOnly {
		return nil
	}
	var total api.Recovered
	var err error
	for _, removals := range []bool{true, false} {
		for more := true; more && err == nil; {
			more, err = s.sendBatchAgain(ctx, removals, &total)
		}
	}
	if total != (api.Recovered{}) {
		s.opts.Notice(fmt.Sprintf("the gateway was restored from a backup, and this machine has sent again what that lacked (notes: %d, deletions: %d)", total.Items, total.Deleted))
	}
	if remote.Is(err, api.PaymentRequired) || outbox.Final(err) { // it is offered again next time
		s.noticeOnce("the gateway was restored from a backup, and refuses the notes that it lacked: " + err.Error())
		return nil
	}
	return err
}

// sendBatchAgain forgets a batch only when the gateway has nothing more to take from it.
// An answer alone will not do, since the gateway may be put back once more.
func (s *session) sendBatchAgain(ctx context.Context, removals bool, total *api.Recovered) (more bool, err error) {
	for range maxResends {
		lacking, keys, err := s.local.Lacking(ctx, removals, writeBatch)
		if err != nil || len(keys) == 0 {
			return false, s.brokenCopy(err)
		}
		var done api.Recovered
		if len(lacking.Items)+len(lacking.Deleted) > 0 {
			if err := s.conn.Post(ctx, s.path("/recoveries"), lacking, &done); err != nil {
				return false, err
			}
			total.Items, total.Deleted = total.Items+done.Items, total.Deleted+done.Deleted
			if err := s.pull(ctx); err != nil {
				return false, err
			}
		}
		if done == (api.Recovered{}) {
			return true, s.brokenCopy(s.local.Settle(ctx, keys))
		}
	}
	return false, nil
}

// deliver sends the gateway's outbox, for every workspace. A change or link to a note must
// not reach a restored gateway ahead of the note, so each copy concerned catches up first.
func (s *session) deliver(ctx context.Context) (settled int, err error) {
	courier := s.courier(s.place.Gateway, s.conn)
	entries, _ := courier.Box.Entries() // the courier will say what is wrong
	seen := map[string]bool{s.place.Workspace: true}
	for _, e := range entries {
		key := courier.Key(e.Member.ID)
		if !e.Waiting() || key == "" || seen[e.Workspace] {
			continue
		}
		seen[e.Workspace] = true
		_ = s.inWorkspaceOf(ctx, e, func(other *session) error {
			if owner, err := other.local.Member(ctx); err != nil || owner != e.Member.ID {
				return err
			}
			other.conn.Key = key
			if err := other.pull(ctx); err != nil {
				return err
			}
			return other.sendAgain(ctx)
		})
	}
	return courier.Deliver(ctx)
}

// keepAnswer puts what the gateway answered in the copy of the entry's workspace. Once
// the entry has left the outbox, nothing else on this machine could send it again.
func (s *session) keepAnswer(ctx context.Context, e *outbox.Entry, changes []api.Change) {
	_ = s.inWorkspaceOf(ctx, e, func(s *session) error { return s.local.Put(ctx, e.Member.ID, changes) })
}

func (s *session) inWorkspaceOf(ctx context.Context, e *outbox.Entry, do func(*session) error) error {
	if s.local != nil && e.Workspace == s.place.Workspace {
		return do(s)
	}
	other := &session{opts: s.opts, home: s.home, config: s.config, conn: s.conn, noticed: map[string]bool{}}
	other.place, other.conn.Repo = home.Place{Gateway: e.Gateway, Workspace: e.Workspace}, ""
	if err := other.openLocal(ctx); err != nil {
		return err
	}
	return errors.Join(do(other), other.local.Close())
}
