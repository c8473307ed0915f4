package store

import (
	"cmp"
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/standing"
	"github.com/memo/memo/workspace"
)

// arrival is an item that comes from another workspace, by import or copy.
type arrival struct {
	workspace.Item
	origin  string // set for a copy
	history []api.Event
	added   bool
}

// linkPolicy says what becomes of a link that breaks the rules.
type linkPolicy bool

const (
	refuseLinks linkPolicy = true
	mendLinks   linkPolicy = false // go on without it
)

// landing is one batch on its way into a workspace.
type landing struct {
	*tx
	workspace string
	policy    linkPolicy
	added     map[string]*workspace.Item // by id
	texts     map[textOwner]string       // the ids of those added
	standIns  map[string]string          // for skipped duplicates
}

// textOwner is a text among the shared items, or one member's private ones.
type textOwner struct{ key, memberID string }

// land stores the arrivals whose id and text are new. It settles which those
// are first, because links may point forwards.
func (t *tx) land(workspaceID string, arrivals []*arrival, policy linkPolicy) error {
	l := &landing{t, workspaceID, policy, map[string]*workspace.Item{}, map[textOwner]string{}, map[string]string{}}
	for _, a := range arrivals {
		if err := l.admit(a); err != nil {
			return err
		}
	}
	for i, a := range arrivals {
		if !a.added {
			continue
		}
		if err := l.relink(&a.Item); err != nil {
			return refusal.InBatch(err, i, len(arrivals))
		}
		if err := t.insertItem(workspaceID, a.origin, &a.Item, a.history...); err != nil {
			return refusal.InBatch(err, i, len(arrivals))
		}
	}
	return nil
}

func (l *landing) admit(a *arrival) error {
	if _, known, err := l.lookUp(l.workspace, a.ID); err != nil || known || l.added[a.ID] != nil {
		return err
	}
	if !isRejected(&a.Item) {
		// A private item does not keep the same text from everyone else.
		text := textOwner{key: a.TextKey()}
		if isPrivate(&a.Item) {
			text.memberID = a.AuthorID
		}
		twinID, err := l.twinID(&a.Item, text)
		if err != nil {
			return err
		}
		if twinID != "" {
			l.standIns[a.ID] = twinID
			return nil
		}
		l.texts[text] = a.ID
	}
	a.added, l.added[a.ID] = true, &a.Item
	return nil
}

func (l *landing) twinID(it *workspace.Item, text textOwner) (string, error) {
	if id := cmp.Or(l.texts[textOwner{key: text.key}], l.texts[text]); id != "" {
		return id, nil
	}
	twin, err := l.twin(l.workspace, text.memberID, it)
	if twin == nil {
		return "", err
	}
	return twin.ID, nil
}

// relink drops the edges that cannot stand, and makes an item with such a citation
// pending. One that cites a missing item stays as it is, and so reads as stale.
func (l *landing) relink(it *workspace.Item) error {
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

func (l *landing) target(id string) (*workspace.Item, error) {
	if it := l.added[id]; it != nil {
		return it, nil
	}
	it, _, err := l.lookUp(l.workspace, id)
	return it, err
}

func (l *landing) holds(from *workspace.Item, link workspace.Edge, target *workspace.Item) (bool, error) {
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

func (l *landing) broken(why error) error {
	if l.policy == refuseLinks {
		return why
	}
	return nil
}
