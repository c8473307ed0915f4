package replica

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// maxResends bounds how often one batch is sent to a gateway that keeps losing it.
const maxResends = 5

// catchUp pulls, then gives a restored gateway what its backup lacked. Removals go first
// and by themselves, since they are free and nothing else should hold them up.
func (r *Replica) catchUp(ctx context.Context) (err error) {
	if err := r.Pull(ctx); err != nil || r.me().ReadOnly {
		return err
	}
	var total protocol.Recovered
	for _, removals := range []bool{true, false} {
		for more := true; more && err == nil; {
			more, err = r.resendBatch(ctx, removals, &total)
		}
	}
	if total != (protocol.Recovered{}) {
		r.Notice(fmt.Sprintf("the gateway was restored from a backup, and this machine has sent again what that lacked (notes: %d, deletions: %d)", total.Items, total.Deleted))
	}
	if remote.Is(err, api.PaymentRequired) || outbox.Final(err) { // it is offered again next time
		r.NoticeOnce("the gateway was restored from a backup, and refuses the notes that it lacked: " + err.Error())
		return nil
	}
	return err
}

// resendBatch repeats a batch until the gateway takes nothing from it, and only then
// forgets it. One success is not enough, since the gateway may be restored again.
func (r *Replica) resendBatch(ctx context.Context, removals bool, total *protocol.Recovered) (more bool, err error) {
	for range maxResends {
		missing, keys, err := r.Copy.MissingOnGateway(ctx, removals, writeBatch)
		if err != nil || len(keys) == 0 {
			return false, err
		}
		taken := new(protocol.Recovered)
		if len(missing.Items)+len(missing.Deleted) > 0 {
			if taken, err = remote.Recover.Call(ctx, r.Conn, missing); err != nil {
				return false, err
			}
			total.Items += taken.Items
			total.Deleted += taken.Deleted
			if err := r.Pull(ctx); err != nil {
				return false, err
			}
		}
		if *taken == (protocol.Recovered{}) {
			return true, r.Copy.MarkRecovered(ctx, keys)
		}
	}
	return false, nil
}

// A Pinner pins notes to the caller's checkout, and returns the outcome for each. It
// returns nil if there is no checkout to read.
type Pinner func(context.Context, []*workspace.Item) []error

// pinAwaited pins what the member corrected or confirmed in the portal, which has no
// checkout. It skips a CI job, whose checkout is not the code that they meant.
func (r *Replica) pinAwaited(ctx context.Context, pin Pinner) error {
	if r.Conn.Repo == "" || r.CI || r.me().ReadOnly {
		return nil
	}
	waiting, err := r.items().Copied().Awaiting(ctx, r.me().Member.ID)
	waiting = slices.DeleteFunc(waiting, func(it *workspace.Item) bool { return it.Repo != r.Binding().Repo })
	if len(waiting) == 0 {
		return err
	}
	for i, err := range pin(ctx, waiting) {
		it := waiting[i]
		subject := workspace.ShortID(it.ID) + ", which you changed in the portal,"
		if err == nil {
			r.Notice(subject + " is now pinned to this checkout")
			continue
		}
		mark, failure := "awaited "+it.ID, strconv.Itoa(it.Revision)+err.Error()
		if told, _ := r.Copy.Mark(ctx, mark); told != failure && ctx.Err() == nil {
			r.Notice(fmt.Sprintf("%s still waits to be pinned: %v", subject, err))
			_ = r.Copy.SetMark(ctx, mark, failure) // at worst it is said again
		}
	}
	return r.showOutbox(ctx)
}
