package replica

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// ErrUndelivered is the error of a change that has to wait while [Config.CI] is set.
const ErrUndelivered = problem.Sentinel("the change has not reached the gateway, and with CI set this machine's outbox is not trusted to last")

// gatewaySource sends a change to the gateway, or else to the outbox.
type gatewaySource struct{ *Notes }

func (gatewaySource) takes(*workspace.Item) bool { return true }
func (gatewaySource) has(string) bool            { return true }

func (s gatewaySource) apply(e *outbox.Entry) (results []protocol.WriteResult, queued bool, err error) {
	r := s.replica
	if r.Temporary {
		return nil, false, errTemporary
	}
	if s.offline != nil {
		return s.enqueue(e, s.offline.Cause)
	}
	if earlier, err := r.waiting(); len(earlier) > 0 {
		return s.enqueue(e, "earlier changes are waiting")
	} else if err != nil {
		return nil, false, err
	}
	switch results, err = e.Send(s.ctx, r.Conn.WithTimeout(s.ctx)); {
	case err == nil:
		r.storeAnswer(s.ctx, e, results)
		if e.IsDeletion() {
			_ = r.Pull(s.ctx) // what was made from the note has gone with it
		}
		return results, false, nil
	case r.Conn.IsEmbedded(), outbox.Final(err), errors.Is(err, context.Canceled):
		return nil, false, err
	case r.isTemporary(err):
		s.goOffline(r.offline(s.ctx, err))
	default:
		r.NoticeOnce(err.Error())
	}
	return s.enqueue(e, err.Error())
}

func (s gatewaySource) enqueue(e *outbox.Entry, why string) (results []protocol.WriteResult, queued bool, err error) {
	if err := s.checkPermission(e); err != nil {
		return nil, false, err
	}
	if results, err = s.predict(e); err != nil || len(e.Items) == 0 && e.Item == "" {
		return results, true, err
	}
	if err := s.replica.box().Add(s.ctx, e); err != nil {
		return nil, false, problem.Wrap(fmt.Errorf("nothing was written: the gateway cannot take the change now, and neither can the outbox: %w", err), "make room there, and try again")
	}
	s.queued, s.delay = append(s.queued, e.Operation), why
	return results, true, nil
}

// checkPermission refuses now what the gateway is sure to refuse later.
func (s gatewaySource) checkPermission(e *outbox.Entry) error {
	if s.replica.me().ReadOnly {
		return &api.Error{Code: api.Forbidden, Message: "this key is read-only", Hint: "use one that may write"}
	}
	if it, err := s.Find(e.Item); err == nil {
		return s.Role().Permit(s.Member, it, e.Patch)
	}
	return nil
}

// Finish tries once more to deliver what the request queued, and says so if that still
// waits. The changes are safe either way, so a copy that fails is left for the next call.
func (n *Notes) Finish() error {
	n.tellOfFiles()
	if len(n.queued) == 0 {
		return nil
	}
	r := n.replica
	if r.CI {
		r.Conn.Resume()
	}
	if n.offline != nil && !r.CI || r.Sync(n.ctx, n.pin) != nil {
		_ = r.showOutbox(context.WithoutCancel(n.ctx))
	}
	n.supersessions = nil
	entries, _ := r.box().Entries()
	switch i := slices.IndexFunc(entries, func(e *outbox.Entry) bool { return slices.Contains(n.queued, e.Operation) }); {
	case i < 0:
	case !entries[i].Waiting():
		return errors.New(entries[i].Refusal)
	case r.CI:
		return fmt.Errorf("%w: %s", ErrUndelivered, n.delay)
	default:
		r.Notice("the change is kept in this machine's outbox, and a later command will deliver it")
	}
	return nil
}
