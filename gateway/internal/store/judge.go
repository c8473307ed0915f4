package store

import (
	"cmp"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// judge gives a workspace's items their states, as a reader without the code
// finds them. A shared item is judged among the shared ones, so that its state is
// the same for everyone and tells of nothing private.
type judge struct {
	*tx
	workspace string
	items     map[string]*workspace.Item // nil for one that is gone
	inbound   map[string][]inboundLink
	checkers  map[string]*verify.Checker // by owner
	err       error                      // the first, which a Checker cannot pass on
}

type inboundLink struct{ to, kind, from string }

func (t *tx) judge(workspaceID string) *judge {
	return &judge{tx: t, workspace: workspaceID, items: map[string]*workspace.Item{}, inbound: map[string][]inboundLink{}, checkers: map[string]*verify.Checker{}}
}

func ownerOf(it *workspace.Item) string {
	if isPrivate(it) {
		return it.AuthorID
	}
	return ""
}

func (j *judge) read(it *workspace.Item) workspace.Reading {
	owner := ownerOf(it)
	if j.checkers[owner] == nil {
		j.checkers[owner] = verify.New(nil, ownersView{j, owner}, "")
	}
	return j.checkers[owner].Read(it)
}

func (j *judge) item(id string) *workspace.Item {
	if _, known := j.items[id]; !known && j.err == nil {
		j.items[id], _, j.err = j.lookUp(j.workspace, id)
	}
	return j.items[id]
}

// loadInbound reads the links that bear on states, for many items in one query.
func (j *judge) loadInbound(ids ...string) {
	if j.err != nil {
		return
	}
	var links []inboundLink
	links, j.err = scan.All(j.Tx, func(l *inboundLink) scan.Into { return scan.Into{&l.to, &l.kind, &l.from} },
		`SELECT to_id, kind, from_id FROM links WHERE workspace_id = $1 AND to_id = ANY($2) AND kind IN ('supersedes', 'cites')`, j.workspace, ids)
	for _, id := range ids {
		j.inbound[id] = nil
	}
	for _, link := range links {
		j.inbound[link.to] = append(j.inbound[link.to], link)
	}
}

// linking returns the ids of the items with a link of that kind to id.
func (j *judge) linking(kind workspace.EdgeKind, id string) (ids []string) {
	if _, known := j.inbound[id]; !known {
		j.loadInbound(id)
	}
	for _, link := range j.inbound[id] {
		if link.kind == string(kind) {
			ids = append(ids, link.from)
		}
	}
	return ids
}

// ownersView is the shared items and one owner's, as [verify.Items].
type ownersView struct {
	*judge
	owner string
}

func (v ownersView) Find(id string) (*workspace.Item, error) {
	if it := v.item(id); it != nil && mayRead(v.owner, it) {
		return it, nil
	}
	return nil, cmp.Or(v.err, refusal.Deleted(id))
}

func (v ownersView) Superseding(id string) (items []*workspace.Item) {
	for _, from := range v.linking(workspace.Supersedes, id) {
		if it := v.item(from); it != nil && mayRead(v.owner, it) {
			items = append(items, it)
		}
	}
	return items
}
