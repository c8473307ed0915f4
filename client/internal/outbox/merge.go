package outbox

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// noRevision is one that no item has. A patch to it changes nothing, and succeeds
// only if its operation was done before.
const noRevision = math.MaxInt32

// clashError is a patch and someone else's change to the same part of an item.
type clashError struct {
	part string
	now  *workspace.Item
}

func (e *clashError) Error() string { return e.Unwrap().Error() }

func (e *clashError) Unwrap() error {
	return &api.Error{
		Code:    api.Conflict,
		Message: fmt.Sprintf("someone changed the %s of %s meanwhile", e.part, workspace.ShortID(e.now.ID)),
		Hint:    "read it again, then repeat the change",
	}
}

// deliverPatch ignores the patch's revision, since an offline edit and a teammate's can
// both have been given the same number.
func (c *Courier) deliverPatch(ctx context.Context, conn remote.Conn, e *Entry) ([]protocol.WriteResult, error) {
	results, err := e.merge(ctx, conn, noRevision)
	if clash, ok := errors.AsType[*clashError](err); ok && e.Patch.Text != nil && *e.Patch.Text != clash.now.Text {
		if err := c.keepPrivate(ctx, conn, e); err != nil {
			return nil, err
		}
		return c.keepBoth(ctx, conn, e, clash.now)
	}
	return results, err
}

// merge sends the patch for that revision. If the item has another, it goes by what
// has changed since the writer read it.
func (e *Entry) merge(ctx context.Context, conn remote.Conn, revision int) ([]protocol.WriteResult, error) {
	patch := *e.Patch
	for patch.Revision = revision; ; {
		patch.Operation = e.Operation
		patched, refusal := conn.PatchItem(ctx, e.Item, patch)
		if refusal == nil {
			return []protocol.WriteResult{{Item: *patched}}, nil
		} else if !remote.Is(refusal, api.Conflict) {
			return nil, refusal
		}
		now, err := conn.Item(ctx, e.Item)
		if err != nil {
			return nil, err
		}
		if now.Revision == patch.Revision {
			return nil, refusal // it is not about the revision
		}
		if exposes(e.Patch, e.Base, now) {
			return nil, &api.Error{
				Code:    api.Conflict,
				Message: fmt.Sprintf("%s was private when you changed it, and is shared on the gateway, so the change was not published", workspace.ShortID(now.ID)),
				Hint:    "make the note private and retry, or repeat the change for all to read",
			}
		}
		if part := clash(e.Patch, e.Base, now); part != "" {
			return nil, &clashError{part, now}
		}
		patch = rebase(*e.Patch, e.Base, now)
	}
}

// exposes reports whether a change to a private item would land in a shared one.
func exposes(p *api.ItemPatch, base, now *workspace.Item) bool {
	return base.Visibility == workspace.Private && now.Visibility != workspace.Private && p.Visibility == nil
}

// clash names the part of the item that someone else changed and that the patch either
// changes too or depends on, as a confirmation depends on the text.
func clash(p *api.ItemPatch, base, now *workspace.Item) string {
	sameEdit := p.Text != nil && *p.Text == now.Text
	needsText := p.Text != nil || p.Proof != nil || p.Confirm != nil || p.Dispute != nil || p.Visibility != nil && *p.Visibility == workspace.Shared
	switch {
	case needsText && now.Text != base.Text && !sameEdit:
		return "text"
	case p.Proof != nil && !slices.Equal(now.Evidence, base.Evidence) && !slices.Equal(now.Evidence, p.Proof.Evidence):
		return "evidence"
	case p.Type != nil && now.Type != base.Type && now.Type != *p.Type:
		return "type"
	case p.Dispute != nil && now.Dispute != nil && !slices.Equal(objection(now), objection(base)):
		return "objection"
	}
	return ""
}

func objection(it *workspace.Item) []string {
	if it.Dispute == nil {
		return nil
	}
	return []string{it.Dispute.ByID, it.Dispute.Reason}
}

func rebase(p api.ItemPatch, base, now *workspace.Item) api.ItemPatch {
	p.Revision = now.Revision
	if p.Proof != nil && len(p.Proof.Earlier) > 0 && !reflect.DeepEqual(now.Pins, base.Pins) {
		// Both repinned it, perhaps on different branches, so both sets of pins stay.
		mine := *p.Proof
		mine.Earlier = nil
		p.Proof = new(verify.New(nil, nil, "").Renew(now, mine))
	}
	if p.Tags != nil {
		p.Tags = new(mergeSets(base.Tags, *p.Tags, now.Tags))
	}
	if p.Edges != nil {
		p.Edges = new(mergeSets(base.Edges, *p.Edges, now.Edges))
	}
	return p
}

// mergeSets makes in theirs the additions and removals that turned base into mine.
func mergeSets[T comparable](base, mine, theirs []T) []T {
	removed := func(v T) bool { return slices.Contains(base, v) && !slices.Contains(mine, v) }
	merged := slices.DeleteFunc(append([]T{}, theirs...), removed)
	for _, v := range mine {
		if !slices.Contains(base, v) && !slices.Contains(merged, v) {
			merged = append(merged, v)
		}
	}
	return merged
}

// keepPrivate still makes the item private when the text that came with that clashes.
func (c *Courier) keepPrivate(ctx context.Context, conn remote.Conn, e *Entry) error {
	if e.Patch.Visibility == nil || *e.Patch.Visibility != workspace.Private {
		return nil
	}
	_, err := conn.PatchItem(ctx, e.Item, api.ItemPatch{Visibility: e.Patch.Visibility, Agent: e.Patch.Agent})
	if Final(err) {
		c.Notice(fmt.Sprintf("%s stays shared, without your text: %v", workspace.ShortID(e.Item), err))
		return nil
	}
	return err
}

// keepBoth writes the late text as a note of its own, which contradicts the other.
// Its id is the operation's, so it is made once.
func (c *Courier) keepBoth(ctx context.Context, conn remote.Conn, e *Entry, now *workspace.Item) ([]protocol.WriteResult, error) {
	mine, err := e.Patched(e.Base)
	if err != nil {
		return nil, &api.Error{Code: api.Invalid, Message: err.Error()}
	}
	mine.ID, mine.Time, mine.Agent, mine.Model, mine.Session = e.Operation, e.Time, e.Patch.Agent, "", ""
	if now.Visibility == workspace.Private {
		mine.Visibility = workspace.Private
	}
	mine.Edges = []workspace.Edge{{Kind: workspace.Contradicts, To: now.ID}}
	results, err := conn.AddItems(ctx, protocol.NewItems{Items: []workspace.Item{*mine}})
	if err != nil {
		return nil, err
	}
	kept := results[0].Item.ID
	c.Notice(fmt.Sprintf("%s was edited twice at once; your text is now the note %s, which contradicts it. Keep one, and delete the other",
		workspace.ShortID(now.ID), workspace.ShortID(kept)))
	if kept != mine.ID {
		return results, nil
	}
	return results, c.Box.retarget(ctx, e, now.ID, kept)
}
