package replica

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/memo/memo/client/internal/local"
	"github.com/memo/memo/client/internal/outbox"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// Archive returns the notes of every source with their histories, oldest first.
func (r *Replica) Archive(ctx context.Context) ([]protocol.Archived, error) {
	all, err := remote.Archive.Call(ctx, r.Conn)
	if err != nil {
		return nil, err
	}
	return r.withSources(ctx, all)
}

// ArchiveCopy is [Replica.Archive] without the gateway, and so without its histories.
func (r *Replica) ArchiveCopy(ctx context.Context) (all []protocol.Archived, err error) {
	if r.Copy.Touched(ctx).IsZero() {
		return nil, problem.New("this machine has no complete copy of the workspace", "run `memo export` where the gateway answers")
	}
	r.setIdentity(identity{Member: api.Member{ID: r.Place.Member}})
	err = r.items().Copied().Each(ctx, func(it *workspace.Item) bool {
		all = append(all, protocol.Archived{Item: *it})
		return true
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(all)
	return r.withSources(ctx, all)
}

// withSources adds the notes of the files and the captures to the gateway's.
func (r *Replica) withSources(ctx context.Context, all []protocol.Archived) ([]protocol.Archived, error) {
	var files []protocol.Archived
	err := r.ReadLocal(ctx).Files().Each(ctx, func(it *workspace.Item) bool {
		files = append(files, protocol.Archived{Item: *it, History: []api.Event{}})
		return true
	})
	slices.Reverse(files)
	captures, capturesErr := r.captures.Archive(ctx, r.items())
	seen := map[string]bool{}
	all = slices.DeleteFunc(slices.Concat(all, files, captures), func(a protocol.Archived) (again bool) {
		again, seen[a.Item.ID] = seen[a.Item.ID], true
		return again
	})
	slices.SortStableFunc(all, func(a, b protocol.Archived) int { return a.Item.Time.Compare(b.Item.Time) })
	return all, cmp.Or(err, capturesErr)
}

// ImportOf makes a request of an archive. The notes of the repo adopted become those of
// the caller's repo.
func ImportOf(all []protocol.Archived, adopted string) protocol.Import {
	request := protocol.Import{Items: []workspace.Item{}, History: map[string][]api.Event{}}
	for _, a := range all {
		a.Item.File = ""
		if a.Item.Repo == adopted {
			a.Item.Repo = ""
		}
		request.Items, request.History[a.Item.ID] = append(request.Items, a.Item), a.History
	}
	return request
}

// Import gives the gateway its share of the notes in one transaction, and then stores the
// captures. The answer is nil only if nothing was imported.
func (r *Replica) Import(ctx context.Context, request protocol.Import, pin Pinner) (*protocol.Imported, error) {
	if r.Temporary {
		return nil, errTemporary
	}
	var captures []protocol.Archived
	request.Items = slices.DeleteFunc(request.Items, func(it workspace.Item) bool {
		if !r.StaysLocal(&it) {
			return false
		}
		captures = append(captures, protocol.Archived{Item: it, History: request.History[it.ID]})
		delete(request.History, it.ID)
		return true
	})
	for i := range request.Items {
		request.Items[i].Clean()
	}
	answer, err := remote.Import.Call(ctx, r.Conn, request)
	if err != nil {
		return nil, err
	}
	n, err := r.Read(ctx, pin)
	if err != nil {
		return answer, fmt.Errorf("the notes were imported, and could not be read back: %w", err)
	}
	if err := n.importCaptures(captures, request.Items, answer); err != nil {
		return answer, problem.Wrap(fmt.Errorf("all but the captured notes were imported: %w", err), "import again for those")
	}
	return answer, nil
}

// importCaptures adds what it did to the gateway's answer.
func (n *Notes) importCaptures(captures []protocol.Archived, others []workspace.Item, answer *protocol.Imported) error {
	ids := map[string]string{}
	for i := range captures {
		it := &captures[i].Item
		ids[it.ID], it.Repo = it.ID, cmp.Or(it.Repo, n.Binding.Repo)
		it.Clean()
	}
	inAnotherRepo := func(a protocol.Archived) bool {
		return n.replica.captures.Has(n.ctx, a.Item.ID) && !n.Has(n.ctx, a.Item.ID)
	}
	if slices.ContainsFunc(captures, inAnotherRepo) {
		ids = renumber(captures, n.Binding.Workspace)
	}
	var fresh []protocol.Archived
	for _, a := range captures {
		stored, err := n.Find(a.Item.ID)
		switch {
		case err != nil && n.replica.captures.Twin(n.ctx, n.Items, &a.Item) == nil:
			fresh = append(fresh, a)
		case err != nil || !n.IsCaptured(stored.ID) || len(protocol.Events(stored, &a.Item)) == 0:
			answer.Skipped++
		default:
			if err := n.updateCapture(a, answer); err != nil {
				return err
			}
		}
	}
	added, err := n.replica.captures.Add(n.ctx, n.Scope, fresh)
	if err != nil {
		return err
	}
	answer.Added = append(answer.Added, added...)
	answer.Skipped += len(fresh) - len(added)
	return n.replica.keepSupersessions(n.ctx, others, ids)
}

func (n *Notes) updateCapture(arrival protocol.Archived, answer *protocol.Imported) error {
	_, err := n.replica.captures.Edit(n.ctx, arrival.Item.ID, func(stored *protocol.Archived) error {
		if reason := arrival.Behind(stored); reason != "" {
			answer.Skipped++
			answer.Kept = append(answer.Kept, api.Kept{ID: stored.Item.ID, Reason: reason})
		} else {
			*stored = arrival
			answer.Updated = append(answer.Updated, stored.Item.ID)
		}
		return nil
	})
	return err
}

// UploadCaptures moves the workspace's captures to the gateway, if the user has chosen
// that. They stay private there.
func (n *Notes) UploadCaptures() error {
	r := n.replica
	if n.offline != nil || !r.syncsCaptures() {
		return nil
	}
	captures, err := r.captures.Archive(n.ctx, n.Items)
	captures = slices.DeleteFunc(captures, func(a protocol.Archived) bool { return r.StaysLocal(&a.Item) })
	if err != nil || len(captures) == 0 {
		return err
	}
	request := ImportOf(captures, "")
	if _, err := remote.Import.Call(n.ctx, r.Conn, request); err != nil {
		return err
	}
	if err := r.Pull(n.ctx); err != nil {
		return err
	}
	return r.captures.Release(n.ctx, slices.Collect(maps.Keys(request.History))...)
}

// WithdrawCaptures moves the member's captures from all the gateway's workspaces to this
// machine, and returns how many it moved.
func (r *Replica) WithdrawCaptures(ctx context.Context) (moved int, err error) {
	if r.syncsCaptures() {
		return 0, problem.New("the setting hooks.sync would send them back", "take it out of "+r.Home.Config()+" first")
	}
	workspaces, err := remote.Workspaces.Call(ctx, r.Conn)
	for i := 0; err == nil && i < len(workspaces); i++ {
		err = r.withdrawFrom(ctx, r.Conn.In(workspaces[i].ID), &moved)
	}
	return moved, err
}

func (r *Replica) withdrawFrom(ctx context.Context, conn remote.Conn, moved *int) error {
	all, err := remote.Archive.Call(ctx, conn)
	if err != nil {
		return err
	}
	var captures []protocol.Archived
	var others []workspace.Item
	for _, a := range all {
		a.Item.Clean()
		if a.Item.IsCapture() {
			captures = append(captures, a)
		} else {
			others = append(others, a.Item)
		}
	}
	// The gateway never takes a deleted id again, and these may yet be shared.
	renamed := renumber(captures, "withdrawn")
	if _, err := r.captures.Add(ctx, local.Scope{Gateway: r.Place.Gateway, Workspace: conn.Workspace}, captures); err != nil {
		return err
	}
	if err := r.keepSupersessions(ctx, others, renamed); err != nil {
		return err
	}
	for _, a := range all {
		if renamed[a.Item.ID] == "" {
			continue
		}
		if err := conn.DeleteItem(ctx, a.Item.ID, ""); err != nil && !remote.Is(err, api.Deleted) {
			return err
		}
		*moved++
	}
	return nil
}

// keepSupersessions records which captures the gateway's notes replace. The notes name
// them by the keys of ids.
func (r *Replica) keepSupersessions(ctx context.Context, notes []workspace.Item, ids map[string]string) error {
	for _, it := range notes {
		var replaced []string
		for _, edge := range it.Edges {
			if id := ids[edge.To]; id != "" && edge.Kind == workspace.Supersedes {
				replaced = append(replaced, id)
			}
		}
		if err := r.captures.SetReplaced(ctx, it.ID, replaced, nil); err != nil {
			return err
		}
	}
	return nil
}

// renumber gives notes new ids, and keeps their links. It maps the old ids to the new.
func renumber(notes []protocol.Archived, salt string) (renamed map[string]string) {
	renamed = map[string]string{}
	for _, a := range notes {
		renamed[a.Item.ID] = DerivedID(salt, a.Item.ID)
	}
	for i := range notes {
		it := &notes[i].Item
		it.ID = renamed[it.ID]
		outbox.Relink(it.Edges, it.Evidence, renamed)
	}
	return renamed
}

// DerivedID is the same for the same salt and id, so copying a note twice makes one copy.
func DerivedID(salt, id string) string {
	sum := sha256.Sum256([]byte(salt + "/" + id))
	return hex.EncodeToString(sum[:16])
}
