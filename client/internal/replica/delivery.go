package replica

import (
	"context"
	"errors"
	"slices"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func (r *Replica) box() outbox.Box { return outbox.Box(r.Home.Outbox(r.Place.Gateway)) }

// SendOutbox delivers the gateway's outbox from outside any workspace.
func (r *Replica) SendOutbox(ctx context.Context) error {
	if r.Conn.Key != "" {
		if me, err := remote.Me.Call(ctx, r.Conn); err == nil {
			r.setIdentity(identity{Member: me.Member})
		} else if r.isTemporary(err) {
			return err
		}
	}
	_, err := r.deliver(ctx)
	return err
}

// deliver sends the gateway's outbox, for every workspace. A change or link to a note must
// not reach a restored gateway ahead of the note, so each copy concerned catches up first.
func (r *Replica) deliver(ctx context.Context) (settled int, err error) {
	entries, _ := r.box().Entries() // the courier will say what is wrong
	seen := map[string]bool{r.Place.Workspace: true}
	for _, e := range entries {
		key := r.keyOf(e.Member.ID)
		if !e.Waiting() || key == "" || seen[e.Workspace] {
			continue
		}
		seen[e.Workspace] = true
		_ = r.inWorkspace(ctx, e.Workspace, func(other *Replica) error {
			if owner, err := other.Copy.Member(ctx); err != nil || owner != e.Member.ID {
				return err
			}
			other.Conn.Key = key
			return other.catchUp(ctx)
		})
	}
	courier := outbox.Courier{Box: r.box(), Conn: r.Conn, Notice: r.NoticeOnce, Key: r.keyOf, Stored: r.storeAnswer}
	courier.Keep = func(ctx context.Context, e *outbox.Entry) (bool, error) {
		_, kept, err := r.applyToCaptures(ctx, e) // the first release queued captures too
		return kept, err
	}
	return courier.Deliver(ctx)
}

// keyOf returns a key that may write as the member, or "".
func (r *Replica) keyOf(member string) string {
	if me := r.me(); member == me.Member.ID && !me.ReadOnly {
		return r.Conn.Key
	}
	return r.Settings.Gateways[r.Place.Gateway].Keys[member]
}

// storeAnswer puts the gateway's answer in the copy at once. The feed would bring it only
// if the gateway survives until the next call, and by then the entry has left the outbox.
func (r *Replica) storeAnswer(ctx context.Context, e *outbox.Entry, results []protocol.WriteResult) {
	for _, it := range e.Items {
		taken := slices.ContainsFunc(results, func(result protocol.WriteResult) bool { return result.Item.ID == it.ID && !result.Deleted })
		if taken && slices.Contains(it.Tags, workspace.CapturedTag) {
			_ = r.captures.Release(ctx, it.ID) // one that is left is hidden behind the gateway's
		}
	}
	changes := make([]protocol.Change, len(results))
	for i := range results {
		changes[i] = protocol.Change{ID: results[i].Item.ID, Deleted: results[i].Deleted}
		if !results[i].Deleted {
			changes[i].Item = &results[i].Item
		}
	}
	_ = r.inWorkspace(ctx, e.Workspace, func(r *Replica) error { return r.Copy.Put(ctx, e.Member.ID, changes) })
}

// inWorkspace runs do on the replica of any of the gateway's workspaces.
func (r *Replica) inWorkspace(ctx context.Context, id string, do func(*Replica) error) error {
	if id == r.Conn.Workspace {
		return do(r)
	}
	config := r.Config
	config.Repo = nil
	config.Place, config.Conn = home.Place{Gateway: r.Place.Gateway, Workspace: id}, r.Conn.In(id)
	other, err := Open(ctx, config)
	if err != nil {
		return err
	}
	return errors.Join(do(other), other.Close())
}

// waiting returns the member's changes to this workspace that are yet to be sent.
func (r *Replica) waiting() ([]*outbox.Entry, error) {
	entries, err := r.box().Entries()
	return slices.DeleteFunc(entries, func(e *outbox.Entry) bool {
		return !e.Waiting() || e.Workspace != r.Place.Workspace || e.Member.ID != r.me().Member.ID
	}), err
}

// showOutbox makes the copy read as it will once the waiting changes are delivered.
func (r *Replica) showOutbox(ctx context.Context) error {
	return r.Copy.Overlay(ctx, func() (layers []local.Layer, err error) {
		entries, err := r.waiting()
		for _, e := range entries {
			layers = append(layers, e)
		}
		return layers, err
	})
}
