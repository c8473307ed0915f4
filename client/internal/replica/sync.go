package replica

import (
	"context"
	"errors"
	"fmt"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
)

// Sync brings the copy up to date, delivers the outbox, and pins the notes that wait for
// this member. It fails if the gateway does not answer.
func (r *Replica) Sync(ctx context.Context, pin Pinner) error {
	err := r.exchange(ctx)
	if errors.Is(err, local.ErrDamaged) {
		err = r.exchange(ctx)
	}
	if err != nil {
		return err
	}
	_, _ = r.items().CatchUp(ctx) // whatever needs the index tries again, and says why it fails
	return r.pinAwaited(ctx, pin)
}

// syncOrUseCopy does without an unreachable gateway if the copy is known to be this
// member's. Another member's would have their private notes.
func (r *Replica) syncOrUseCopy(ctx context.Context, pin Pinner) (*Offline, error) {
	failure := r.Sync(ctx, pin)
	if !r.isTemporary(failure) {
		return nil, failure
	}
	owner, err := r.Copy.Member(ctx)
	if err != nil {
		return nil, err
	}
	if member := r.offlineMember(); member == "" || owner != "" && owner != member {
		return nil, failure
	}
	if r.me().ReadOnly && r.Copy.HasPrivate(ctx) { // the member's own key has filled it since
		return nil, failure
	}
	return r.offline(ctx, failure), r.showOutbox(ctx)
}

// exchange reads the feed first, which tells who the caller is and whether the
// gateway still has the items that the outbox changes.
func (r *Replica) exchange(ctx context.Context) error {
	if err := r.Copy.Reopen(ctx); err != nil {
		return err
	}
	if err := r.catchUp(ctx); err != nil {
		return err
	}
	settled, err := r.deliver(ctx)
	if err == nil && settled > 0 {
		err = r.Pull(ctx)
	}
	if err != nil {
		return err
	}
	return r.showOutbox(ctx)
}

// Pull reads the feed to its end. If a change that the gateway had acknowledged is not in
// it, the gateway has lost that change, and the feed is read again from its start.
func (r *Replica) Pull(ctx context.Context) error {
	unread, err := r.Copy.Unread(ctx)
	if err != nil {
		return err
	}
	if err := r.readFeed(ctx); err != nil {
		return err
	}
	if lost, err := r.Copy.RewindIfUnread(ctx, unread); err != nil || !lost {
		return err
	}
	return r.readFeed(ctx)
}

// readFeed stops once the copy has reached an end of the feed that this call has seen.
// Other processes may be moving the copy along too.
func (r *Replica) readFeed(ctx context.Context) error {
	var last *protocol.Changes
	for {
		from, err := r.Copy.Position(ctx)
		if err != nil {
			return err
		}
		if last != nil && from.Epoch == last.Epoch && from.Seq >= last.Seq {
			r.warnOfMove(last.Binding)
			return r.updateIdentity(ctx, last)
		}
		page, err := r.Conn.WithTimeout(ctx).Changes(ctx, from.Epoch, from.Seq)
		if err != nil {
			return err
		}
		if err := r.Copy.Apply(ctx, from, page); err != nil {
			return err
		}
		if !page.More && (last == nil || page.Epoch != last.Epoch || page.Seq < last.Seq) {
			last = page
		}
	}
}

func (r *Replica) warnOfMove(binding *protocol.Binding) {
	const runInit = "run `memo init`"
	switch {
	case r.Conn.Repo == "":
	case binding == nil:
		r.NeedsInit(problem.New("this repo no longer uses this workspace, which takes no more of its notes", runInit))
	case binding.Workspace != r.Place.Workspace && binding.Pipeline != "":
		r.NeedsInit(problem.New(fmt.Sprintf("this repo has joined the pipeline %q, and this clone still reads its old workspace", binding.Pipeline), runInit))
	case binding.Workspace != r.Place.Workspace:
		r.NeedsInit(problem.New("this repo has moved to another workspace, and this clone still reads the old one", runInit))
	case binding.Deserted:
		r.NeedsInit(problem.New("this workspace's members have moved to another, and this clone still reads the old one",
			"ask them for a new join code, then run `memo init --join CODE`"))
	}
}
