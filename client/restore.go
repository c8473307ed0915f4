package client

import (
	"context"
	"fmt"

	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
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
