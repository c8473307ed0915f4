package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// ErrUndelivered is the error of a change that has to wait in the outbox while the
// environment has CI set, since such a machine's disk is about to vanish.
var ErrUndelivered = errors.New("the change has not reached the gateway, and with CI set this machine's outbox is not trusted to last")

// submit sends a change, or puts it in the outbox if it has to wait. It then returns
// what the gateway is expected to make of it.
func (s *session) submit(v *view, e *outbox.Entry) (results []api.WriteResult, queued bool, err error) {
	s.stamp(v, e)
	if v.isCaptured(e.Item) {
		if results, kept, err := s.keep(v.ctx, e); kept || err != nil {
			return results, false, err
		}
	}
	delay, err := s.mustWait(v)
	if err != nil {
		return nil, false, err
	}
	if delay == "" {
		results, err = e.Send(v.ctx, s.conn.Within(patience(v.ctx)))
		if err == nil {
			s.stored(v.ctx, e, results)
		}
		if err == nil || s.embedded != nil || outbox.Final(err) || errors.Is(err, context.Canceled) {
			return results, false, err
		}
		if delay = err.Error(); s.isAway(err) {
			s.goOffline(v, err)
		} else {
			s.noticeOnce(delay)
		}
	}
	if results, err = s.enqueue(v, e); err != nil {
		return nil, false, err
	}
	v.delay = delay
	return results, true, nil
}

func (s *session) stamp(v *view, e *outbox.Entry) {
	e.Operation, e.Time = workspace.NewID(), time.Now().UTC()
	e.Gateway, e.Workspace, e.Member = s.place.Gateway, s.place.Workspace, s.lastReader().Member
	e.Repo, e.Environment = s.conn.Repo, v.binding.Environment
}

// mustWait says why a change may not be sent now, if it may not.
func (s *session) mustWait(v *view) (string, error) {
	if v.offline != nil {
		return v.offline.Cause, nil
	}
	earlier, err := s.waiting()
	if len(earlier) > 0 {
		return "earlier changes are waiting", nil
	}
	return "", err
}

func (s *session) enqueue(v *view, e *outbox.Entry) (results []api.WriteResult, err error) {
	if err := s.mayWrite(v, e); err != nil {
		return nil, err
	}
	if results, err = v.expect(e); err != nil || len(e.Items) == 0 && e.Item == "" {
		return results, err
	}
	if err := s.box().Add(v.ctx, e); err != nil {
		return nil, fmt.Errorf("nothing was written: the gateway cannot take the change now, and neither can the outbox: %w; make room there, and try again", err)
	}
	v.queued = append(v.queued, e.Operation)
	return results, nil
}

// mayWrite refuses now what the gateway is sure to refuse later.
func (s *session) mayWrite(v *view, e *outbox.Entry) error {
	if s.lastReader().ReadOnly {
		return &api.Error{Code: api.Forbidden, Message: "this key is read-only", Hint: "use one that may write"}
	}
	if it, err := v.items.Find(e.Item); err == nil {
		return v.role().Permit(v.member, it, e.Patch)
	}
	return nil
}

// role is a member's if it is not known, which leaves refusing to the gateway.
func (v *view) role() api.Role { return cmp.Or(v.binding.Role, api.RoleMember) }

// expect foresees the gateway's answer, and takes out of the entry the notes whose
// text is already an item.
func (v *view) expect(e *outbox.Entry) (results []api.WriteResult, err error) {
	switch {
	case e.IsDeletion():
		return nil, nil
	case e.Patch != nil:
		it, err := e.Patched(e.Base)
		if err != nil {
			return nil, err
		}
		return []api.WriteResult{{Item: *it}}, nil
	}
	twins := map[string]*workspace.Item{}
	for i := range e.Items {
		if twins[e.Items[i].TextKey()] = nil; e.Items[i].Time.IsZero() {
			e.Items[i].Time = e.Time
		}
	}
	learn := func(it *workspace.Item) bool {
		key := it.TextKey()
		if twin, wanted := twins[key]; wanted && twin == nil && it.Gate != workspace.GateRejected {
			twins[key] = it
		}
		return true
	}
	if err := v.items.Copied().Each(v.ctx, learn); err != nil {
		return nil, err
	}
	e.Items = slices.DeleteFunc(slices.Clone(e.Items), func(it workspace.Item) bool {
		if twin := twins[it.TextKey()]; twin != nil {
			results = append(results, api.WriteResult{Item: *twin, Duplicate: true})
			return true
		}
		stamped := e.Stamped(it)
		learn(stamped)
		results = append(results, api.WriteResult{Item: *stamped})
		return false
	})
	return results, nil
}

// addItems stores each item where it belongs: among the captures, or on the gateway.
// It returns, in order, what became of each, and whether that waits in the outbox.
func (s *session) addItems(v *view, items []workspace.Item) (results []api.WriteResult, queued []bool, err error) {
	results, queued = make([]api.WriteResult, len(items)), make([]bool, len(items))
	var kept, sent outbox.Entry
	var keptAt, sentAt []int
	for i := range items {
		switch twin := v.items.CapturedTwin(v.ctx, &items[i]); {
		case twin != nil && v.isCaptured(twin.ID):
			results[i] = api.WriteResult{Item: *twin, Duplicate: true}
		case s.staysHere(&items[i]):
			kept.Items, keptAt = append(kept.Items, items[i]), append(keptAt, i)
		default:
			sent.Items, sentAt = append(sent.Items, items[i]), append(sentAt, i)
		}
	}
	if len(sentAt) > 0 {
		answer, waits, err := s.submit(v, &sent)
		if err != nil {
			return nil, nil, err
		}
		for j, i := range sentAt {
			if results[i], queued[i] = answer[j], waits; answer[j].Deleted {
				return nil, nil, &api.Error{Code: api.Deleted, Message: "the note " + workspace.ShortID(answer[j].Item.ID) + " was deleted as it was being written"}
			}
		}
	}
	if len(keptAt) == 0 {
		return results, queued, nil
	}
	s.stamp(v, &kept)
	answer, err := v.expect(&kept)
	if err != nil {
		return nil, nil, err
	}
	for j, i := range keptAt {
		results[i] = answer[j]
	}
	return results, queued, s.addCaptures(v.ctx, &kept)
}

func (s *session) patch(v *view, base *workspace.Item, patch api.ItemPatch) (*workspace.Item, error) {
	results, _, err := s.submit(v, &outbox.Entry{Item: base.ID, Patch: &patch, Base: base})
	switch {
	case err != nil:
		return nil, err
	case results[0].Duplicate: // it was a capture being shared
		return nil, &api.Error{Code: api.Conflict, Message: "note " + workspace.ShortID(results[0].Item.ID) + " already has this text", Hint: "keep that one, and delete this one"}
	}
	return &results[0].Item, nil
}

// finishWrite shows a request's changes in the copy, and says so if they wait. They
// are safe either way, so a copy that fails is left for the next call.
func (c *Client) finishWrite(v *view) error {
	if len(v.queued) == 0 {
		return nil
	}
	inCI := c.isSet("CI")
	if inCI {
		c.conn.Resume()
	}
	if v.offline != nil && !inCI || c.refresh(v.ctx) != nil {
		_ = c.showOutbox(context.WithoutCancel(v.ctx))
	}
	entries, _ := c.box().Entries()
	switch i := slices.IndexFunc(entries, func(e *outbox.Entry) bool { return slices.Contains(v.queued, e.Operation) }); {
	case i < 0:
	case !entries[i].Waiting():
		return errors.New(entries[i].Refusal)
	case inCI:
		return fmt.Errorf("%w: %s", ErrUndelivered, v.delay)
	default:
		c.opts.Notice("the change is kept in this machine's outbox, and a later command will deliver it")
	}
	return nil
}
