package client

import (
	"cmp"
	"context"
	"slices"

	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// ImportBundle lands a bundle's items in one transaction. Evidence that holds in
// this checkout as it was pinned is pinned afresh. An item whose evidence fails
// here, or that has none, lands pending; with confirm the caller vouches for it
// instead, and the failing evidence moves to its lineage.
func (c *Client) ImportBundle(ctx context.Context, b *api.Bundle, confirm bool) (*Imported, error) {
	switch {
	case c.conn.Workspace == "":
		return nil, errNoWorkspace
	case c.repo == nil:
		return nil, problem.New("a bundle's evidence is checked against the code", "import it in a clone")
	case confirm && c.agent.Unattended:
		return nil, problem.New("only the user can vouch for a bundle", "import it without confirming")
	}
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	u, err := newUnpacking(v, b)
	if err != nil {
		return nil, err
	}
	if confirm {
		if err := v.items.Role().PermitConfirming(); err != nil {
			return nil, err
		}
		me, err := c.Me(ctx)
		if err != nil {
			return nil, err
		}
		u.voucher = me.Member.Name
	}
	request := api.Import{Source: b.Workspace, Items: []workspace.Item{}}
	for i := range b.Contents {
		request.Items = append(request.Items, *u.unpack(&b.Contents[i]))
	}
	return c.importItems(ctx, request)
}

// unpacking turns a bundle's items into this workspace's. To its checker it is
// the workspace as it will be, so that one arrival can cite another.
type unpacking struct {
	verify.Items
	view     *view
	checker  *verify.Checker
	bundle   *api.Bundle
	voucher  string                     // the member who confirms, if any
	sources  map[string]*workspace.Item // by their ids in the bundle
	here     map[string]string          // the ids of the shared items here, by text key
	arrivals map[string]*workspace.Item // by their new ids
}

func newUnpacking(v *view, b *api.Bundle) (*unpacking, error) {
	u := &unpacking{
		Items: v.items, view: v, bundle: b,
		sources: map[string]*workspace.Item{}, here: map[string]string{}, arrivals: map[string]*workspace.Item{},
	}
	u.checker = verify.New(v.checkout, u, v.binding.Repo)
	for i := range b.Contents {
		u.sources[b.Contents[i].ID] = &b.Contents[i]
	}
	return u, v.each(func(it *workspace.Item) bool {
		if it.Visibility == workspace.Shared && it.Gate != workspace.GateRejected {
			u.here[it.TextKey()] = it.ID
		}
		return true
	})
}

func (u *unpacking) Find(prefix string) (*workspace.Item, error) {
	if it := u.arrivals[prefix]; it != nil {
		return it, nil
	}
	return u.Items.Find(prefix)
}

// newID is the same at every import of one bundle, so a second adds nothing.
func (u *unpacking) newID(sourceID string) string { return replica.DerivedID(u.bundle.ID, sourceID) }

// target returns the id here of an item that a link names in the bundle.
func (u *unpacking) target(sourceID string) string {
	source := u.sources[sourceID]
	if source == nil {
		return sourceID
	}
	return cmp.Or(u.here[source.TextKey()], u.newID(sourceID))
}

// unpack settles what an item cites before the item itself.
func (u *unpacking) unpack(source *workspace.Item) *workspace.Item {
	id := u.newID(source.ID)
	if it := u.arrivals[id]; it != nil {
		return it
	}
	it := &workspace.Item{
		ID: id, Type: source.Type, Text: source.Text, Tags: source.Tags, Visibility: source.Visibility,
		Proof: workspace.Proof{Gate: workspace.GatePending}, Dispute: source.Dispute, Done: source.Done,
		Agent: source.Agent, Model: source.Model, Time: source.Time, Commit: u.view.checkout.Head(),
		Lineage: &workspace.Lineage{Bundle: u.bundle.ID, Repo: cmp.Or(source.Repo, u.bundle.Repo), Author: source.Author, Item: source.ID},
	}
	if source.Lineage != nil {
		it.Lineage.Author = source.Lineage.Author
	}
	u.arrivals[id] = it
	for _, edge := range source.Edges {
		if u.sources[edge.To] != nil {
			it.Edges = append(it.Edges, workspace.Edge{Kind: edge.Kind, To: u.target(edge.To)})
		}
	}
	for _, cited := range source.Cites() {
		if cited := u.sources[cited]; cited != nil {
			u.unpack(cited)
		}
	}
	u.prove(it, u.checker.AsPinnedHere(source))
	return it
}

func (u *unpacking) prove(it, source *workspace.Item) {
	var holding, references []workspace.Evidence
	var failing []string
	differing := u.checker.FailingHere(source)
	for i, spelling := range source.Evidence {
		e, err := workspace.ParseEvidence(spelling)
		holds := err == nil && !slices.Contains(differing, spelling)
		switch {
		case err != nil || e.IsHistory(): // what ran or was said there is no evidence here
			it.Lineage.Evidence = append(it.Lineage.Evidence, spelling)
			continue
		case e.Kind == workspace.ReferenceEvidence:
			it.Evidence, references = append(it.Evidence, spelling), append(references, e)
			continue
		case e.Kind == workspace.ItemEvidence:
			e.Text = u.target(e.Text)
		case holds:
			e = u.locate(e, source.Pins[i])
		}
		if it.Evidence = append(it.Evidence, e.String()); holds && provable(u.checker, it, e) {
			holding = append(holding, e)
		} else {
			failing = append(failing, e.String())
		}
	}
	if len(failing) > 0 || len(holding) == 0 {
		if u.voucher == "" {
			return
		}
		it.ConfirmedBy, it.Lineage.Evidence = u.voucher, append(it.Lineage.Evidence, failing...)
	}
	it.Proof = u.checker.Prove(verify.Draft{Item: it, Evidence: append(holding, references...)}).Proof
	it.Gate = workspace.GateAccepted
}

// locate respells evidence that holds here in another place, as lines often do.
func (u *unpacking) locate(e workspace.Evidence, pin workspace.Pin) workspace.Evidence {
	proof := workspace.Proof{Gate: workspace.GateAccepted, Evidence: []string{e.String()}, Pins: []workspace.Pin{pin}}
	r := u.checker.Read(&workspace.Item{ID: workspace.NewID(), Proof: proof})
	if moved, err := workspace.ParseEvidence(r.Located()[0]); err == nil {
		return moved
	}
	return e
}

// provable reports whether the gate would take one piece of evidence for an item.
func provable(checker *verify.Checker, it *workspace.Item, e workspace.Evidence) bool {
	return !e.IsHistory() && checker.Prove(verify.Draft{Item: it, Evidence: []workspace.Evidence{e}}).Gate == workspace.GateAccepted
}

// sift divides an imported item's unpinned evidence into what can be pinned here
// and what cannot.
func (v *view) sift(it *workspace.Item, spellings []string) (kept, retired []string) {
	for _, spelling := range spellings {
		if e, err := workspace.ParseEvidence(spelling); err == nil && (e.Kind == workspace.ReferenceEvidence || provable(v.checker, it, e)) {
			kept = append(kept, spelling)
		} else {
			retired = append(retired, spelling)
		}
	}
	return kept, retired
}
