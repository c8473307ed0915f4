package transfer

import (
	"cmp"
	"slices"

	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// unpacking shows its checker the workspace as it will be after the import, so that one
// of the bundle's notes can cite another.
type unpacking struct {
	verify.Items
	view        *view.View
	checker     *verify.Checker
	bundle      *api.Bundle
	confirmedBy string
	sources     map[string]*workspace.Item // by their ids in the bundle
	here        map[string]string          // the ids of the shared items here, by text key
	arrivals    map[string]*workspace.Item // by their new ids
}

// Unpack turns a bundle's notes into the view's workspace's. A member who is named
// confirms those whose evidence does not hold here.
func Unpack(v *view.View, b *api.Bundle, confirmedBy string) ([]workspace.Item, error) {
	u := &unpacking{
		Items: v.Notes, view: v, bundle: b, confirmedBy: confirmedBy,
		sources: map[string]*workspace.Item{}, here: map[string]string{}, arrivals: map[string]*workspace.Item{},
	}
	u.checker = verify.New(v.Checkout, u, v.RepoKey)
	for i := range b.Contents {
		u.sources[b.Contents[i].ID] = &b.Contents[i]
	}
	err := v.Each(func(it *workspace.Item) bool {
		if it.Visibility == workspace.Shared && it.Gate != workspace.GateRejected {
			u.here[it.TextKey()] = it.ID
		}
		return true
	})
	items := make([]workspace.Item, len(b.Contents))
	for i := range b.Contents {
		items[i] = *u.unpack(&b.Contents[i])
	}
	return items, err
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

// unpack proves the notes that a note cites before the note itself.
func (u *unpacking) unpack(source *workspace.Item) *workspace.Item {
	id := u.newID(source.ID)
	if it := u.arrivals[id]; it != nil {
		return it
	}
	it := &workspace.Item{
		ID: id, Type: source.Type, Text: source.Text, Tags: source.Tags, Visibility: source.Visibility,
		Proof: workspace.Proof{Gate: workspace.GatePending}, Dispute: source.Dispute, Done: source.Done,
		Agent: source.Agent, Model: source.Model, Time: source.Time, Commit: u.view.Checkout.Head(),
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
		it.Evidence = append(it.Evidence, e.String())
		if holds && view.Provable(u.checker, it, e) {
			holding = append(holding, e)
		} else {
			failing = append(failing, e.String())
		}
	}
	if len(failing) > 0 || len(holding) == 0 {
		if u.confirmedBy == "" {
			return
		}
		it.ConfirmedBy, it.Lineage.Evidence = u.confirmedBy, append(it.Lineage.Evidence, failing...)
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
