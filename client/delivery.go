package client

import (
	"context"
	"slices"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

func (s *session) box() outbox.Box { return outbox.For(s.home, s.place.Gateway) }

func (s *session) courier(gateway string, conn remote.Conn) *outbox.Courier {
	me := s.lastReader()
	return &outbox.Courier{
		Box: outbox.For(s.home, gateway), Conn: conn, Notice: s.noticeOnce, Stored: s.stored,
		Keep: func(ctx context.Context, e *outbox.Entry) (bool, error) {
			_, kept, err := s.keep(ctx, e)
			return kept, err
		},
		Key: func(member string) string {
			if member == me.Member.ID && !me.ReadOnly {
				return conn.Key
			}
			return s.config.Gateways[gateway].Keys[member]
		},
	}
}

// stored puts the gateway's answer in the copy, which the feed would do only if the
// gateway is still there at the next call.
func (s *session) stored(ctx context.Context, e *outbox.Entry, results []api.WriteResult) {
	for _, it := range e.Items {
		taken := slices.ContainsFunc(results, func(r api.WriteResult) bool { return r.Item.ID == it.ID && !r.Deleted })
		if taken && slices.Contains(it.Tags, workspace.CapturedTag) {
			_ = s.captures.Release(ctx, it.ID) // one that is left is hidden behind the gateway's
		}
	}
	changes := make([]api.Change, len(results))
	for i := range results {
		if changes[i] = (api.Change{ID: results[i].Item.ID, Deleted: results[i].Deleted}); !results[i].Deleted {
			changes[i].Item = &results[i].Item
		}
	}
	s.keepAnswer(ctx, e, changes)
}

func (s *session) isMine(e *outbox.Entry) bool {
	return e.Workspace == s.place.Workspace && e.Member.ID == s.lastReader().Member.ID
}

// waiting returns the member's changes to this workspace that are yet to be sent.
func (s *session) waiting() ([]*outbox.Entry, error) {
	entries, err := s.box().Entries()
	return slices.DeleteFunc(entries, func(e *outbox.Entry) bool { return !e.Waiting() || !s.isMine(e) }), err
}

// showOutbox lays the waiting changes over the copy.
func (s *session) showOutbox(ctx context.Context) error {
	return s.brokenCopy(s.local.Overlay(ctx, func() (layers []local.Layer, err error) {
		entries, err := s.waiting()
		for _, e := range entries {
			layers = append(layers, e)
		}
		return layers, err
	}))
}
