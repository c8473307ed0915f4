package store

import (
	"cmp"
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/standing"
	"github.com/memo/memo/workspace"
)

// incomingItem is an item that comes from another workspace, by import or copy.
type incomingItem struct {
	workspace.Item
	origin  string // set for a copy
	history []api.Event
	added   bool
}

// linkPolicy says what becomes of a link that breaks the rules.
type linkPolicy bool

const (
	refuseLinks linkPolicy = true
	repairLinks linkPolicy = false // go on without it
)

// incomingBatch is one batch on its way into a workspace.
type incomingBatch struct {
	*tx
	workspace string
	policy    linkPolicy
	added     map[string]*workspace.Item // by id
	texts     map[textOwner]string       // the ids of those added
	standIns  map[string]string          // for skipped duplicates
}

// textOwner is a text among the shared items, or one member's private ones.
type textOwner struct{ key, memberID string }

// storeIncoming stores the items whose id and text are new. It settles which those
// are first, because links may point forwards.
func (t *tx) storeIncoming(workspaceID string, incoming []*incomingItem, policy linkPolicy) error {
	l := &incomingBatch{t, workspaceID, policy, map[string]*workspace.Item{}, map[textOwner]string{}, map[string]string{}}
	for _, a := range incoming {
		if err := l.admit(a); err != nil {
			return err
		}
	}
	for i, a := range incoming {
		if !a.added {
			continue
		}
		if err := l.relink(&a.Item); err != nil {
			return refusal.InBatch(err, i, len(incoming))
		}
		if err := t.insertItem(workspaceID, a.origin, &a.Item, a.history...); err != nil {
			return refusal.InBatch(err, i, len(incoming))
		}
	}
	return nil
}

func (l *incomingBatch) admit(a *incomingItem) error {
	if _, known, err := l.lookUp(l.workspace, a.ID); err != nil || known || l.added[a.ID] != nil {
		return err
	}
	if !isRejected(&a.Item) {
		// A private item does not keep the same text from everyone else.
		text := textOwner{key: a.TextKey()}
		if isPrivate(&a.Item) {
			text.memberID = a.AuthorID
		}
		duplicateID, err := l.duplicateID(&a.Item, text)
		if err != nil {
			return err
		}
		if duplicateID != "" {
			l.standIns[a.ID] = duplicateID
			return nil
		}
		l.texts[text] = a.ID
	}
	a.added, l.added[a.ID] = true, &a.Item
	return nil
}

func (l *incomingBatch) duplicateID(it *workspace.Item, text textOwner) (string, error) {
	if id := cmp.Or(l.texts[textOwner{key: text.key}], l.texts[text]); id != "" {
		return id, nil
	}
	duplicate, err := l.duplicate(l.workspace, text.memberID, it)
	if duplicate == nil {
		return "", err
	}
	return duplicate.ID, nil
}

// relink drops the edges that cannot stand, and makes an item with such a citation
// pending. One that cites a missing item stays as it is, and so reads as stale.
func (l *incomingBatch) relink(it *workspace.Item) error {
	standIns := map[string]string{}
	for _, link := range linksOf(it) {
		if id := l.standIns[link.To]; id != "" && id != it.ID {
			standIns[link.To] = id
		}
	}
	redirect(it, standIns)
	edges := []workspace.Edge{}
	for _, link := range linksOf(it) {
		target, err := l.target(link.To)
		if err != nil {
			return err
		} else if target == nil {
			continue
		}
		holds, err := l.holds(it, link, target)
		switch {
		case err != nil:
			return err
		case holds && link.Kind != standing.Cites && !slices.Contains(edges, link):
			edges = append(edges, link)
		case !holds && link.Kind == standing.Cites && !isRejected(it):
			it.Gate = workspace.GatePending
		}
	}
	it.Edges = edges
	return nil
}

func (l *incomingBatch) target(id string) (*workspace.Item, error) {
	if it := l.added[id]; it != nil {
		return it, nil
	}
	it, _, err := l.lookUp(l.workspace, id)
	return it, err
}

func (l *incomingBatch) holds(from *workspace.Item, link workspace.Edge, target *workspace.Item) (bool, error) {
	if !mayRead(from.AuthorID, target) {
		return false, nil
	}
	if isPrivate(target) && !isPrivate(from) {
		return false, l.broken(errSharedToPrivate(link))
	}
	cyclic, err := l.closesCycle(l.workspace, from.ID, link)
	if cyclic {
		return false, l.broken(errCycle(link))
	}
	return true, err
}

func (l *incomingBatch) broken(why error) error {
	if l.policy == refuseLinks {
		return why
	}
	return nil
}
