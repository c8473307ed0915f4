package store

import (
	"context"
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

const (
	maxRevision    = 1 << 30
	maxEventDetail = 32 << 10 // characters; enough for a whole list of evidence
)

// Import stores items from elsewhere, all or none.
func (s *Store) Import(ctx context.Context, c *Caller, in protocol.Import) (out protocol.Imported, err error) {
	if in.Source == c.workspace {
		return out, refusal.New(api.Invalid, "the bundle was exported from this workspace, which cannot import it", "import it in another repo")
	}
	incoming := make([]*incomingItem, len(in.Items))
	for i, it := range in.Items {
		if c.Role.PermitConfirming() != nil { // nor may they bring a confirmation along
			it.ConfirmedBy = ""
			it.SettleGate()
		}
		if incoming[i], err = prepareImport(it, in.History[it.ID]); err != nil {
			return out, refusal.InBatch(err, i, len(in.Items))
		}
	}
	return writeBound(ctx, s, c, func(t *tx) (protocol.Imported, error) {
		authors := t.creditable(c)
		for _, a := range incoming {
			t.adopt(c, a, authors)
			a.returns = t.hasMovedOut(c.workspace, a.ID)
		}
		if err := t.storeIncoming(c.workspace, incoming, refuseLinks); err != nil {
			return out, err
		}
		out = protocol.Imported{Added: []string{}}
		for _, a := range incoming {
			if a.added {
				out.Added = append(out.Added, a.ID)
			} else if in.Source == "" { // a bundle is frozen, so it has no later form
				if err := t.refresh(c, a, &out); err != nil {
					return out, err
				}
			}
		}
		out.Skipped = len(incoming) - len(out.Added) - len(out.Updated)
		return out, t.chargeWrites(c, len(out.Added)+len(out.Updated))
	})
}

func prepareImport(it workspace.Item, history []api.Event) (a *incomingItem, err error) {
	it.Report, it.Changed, it.Revision = nil, nil, min(max(it.Revision, 1), maxRevision)
	if it.Environment, err = optionalName("an environment", it.Environment); err != nil {
		return nil, err
	}
	if it.Repo != "" {
		if it.Repo, err = repoKey(it.Repo); err != nil {
			return nil, err
		}
	}
	history = slices.Clone(history)
	for i := range history {
		e := &history[i]
		for _, text := range []*string{&e.Action, &e.Member, &e.Agent} {
			*text = textfmt.Head(workspace.CleanText(*text), refusal.MaxToken)
		}
		e.Detail = textfmt.Head(workspace.CleanText(e.Detail), maxEventDetail)
	}
	a = &incomingItem{Item: it, history: history}
	return a, cleanAndValidate(&a.Item)
}

// creditable returns the ids of those in whose name the caller may import.
func (t *tx) creditable(c *Caller) map[string]bool {
	ids := map[string]bool{c.Member.ID: true}
	if c.Role == api.RoleMember {
		for _, m := range slices.Concat(t.members(c.ownerID), t.guests(c.workspace)) {
			ids[m.ID] = true
		}
	}
	return ids
}

// adopt fills in what an imported item lacks, and gives it an owner here.
func (t *tx) adopt(c *Caller, a *incomingItem, authors map[string]bool) {
	if isPrivate(&a.Item) || a.Author == "" {
		a.Author, a.AuthorID = c.Member.Name, c.Member.ID
	}
	if !authors[a.AuthorID] {
		a.AuthorID = c.Member.ID
	}
	if a.Dispute != nil && !authors[a.Dispute.ByID] {
		a.Dispute.ByID = ""
	}
	if a.Awaits != nil && !authors[a.Awaits.ByID] {
		a.Awaits.ByID = ""
	}
	if a.Time.IsZero() {
		a.Time = t.now
	}
	a.history = append(a.history, t.event(c, "imported", "", ""))
	if a.Repo == "" {
		a.Repo, a.Environment = c.repo, c.environment
	} else {
		a.Repo = t.currentKey(c.ownerID, a.Repo)
	}
}
