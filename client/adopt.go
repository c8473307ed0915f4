package client

import (
	"context"
	"errors"
	"slices"

	"github.com/memo/memo/client/internal/adopt"
	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// AdoptRequest says what to adopt.
type AdoptRequest struct {
	// Paths are Markdown files, or folders of them. With none, the memories that
	// harnesses keep for this repo are found.
	Paths  []string
	DryRun bool // write nothing
}

// Adopted is what [Client.Adopt] did, or would do.
type Adopted struct {
	Files   int // that were read
	Added   []workspace.Reading
	Updated []workspace.Reading
}

// Adopt turns Markdown into notes, one for each point, pinned at the commit that wrote
// it. Words that are not committed stay on this machine until they are, or are shared.
// Adopting a file again adds its new points, updates the edited ones, and puts away the
// decisions that no longer stand.
func (c *Client) Adopt(ctx context.Context, request AdoptRequest) (*Adopted, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	files, changes, err := c.unadopted(v, request.Paths)
	if err != nil {
		return nil, err
	}
	withdrawn, err := adopt.Withdrawn(files, notesOf(v))
	if err != nil {
		return nil, err
	}
	drafts, err := adopt.Pinner{Clone: v.Clone, Here: v.Checkout, Repo: v.RepoKey, Items: v.Notes}.Drafts(ctx, changes)
	if err != nil {
		return nil, err
	}
	mayUpdate := func(it *workspace.Item, what string) bool {
		may := it.AuthorID == v.Member || !c.agent.Unattended && v.Notes.Role() == api.RoleMember
		if !may {
			c.link.Notice(what + ", but only a member can update " + it.Author + "'s note of it, in their own terminal")
		}
		return may
	}
	var added, updated []workspace.Item
	for _, d := range drafts {
		d.Author, d.AuthorID, d.Agent, d.Model = v.Notes.Reader.Name, v.Member, c.agent.Name, c.agent.Model
		switch {
		case d.Old == nil:
			added = append(added, d.Item)
		case d.IsCapture() && !d.Old.IsCapture():
			c.link.Notice(d.Source.String() + " has an edit that is not committed; commit it and adopt again to update its note")
		case !mayUpdate(d.Old, d.Source.String()+" was edited"):
		case request.DryRun:
			d.ID = d.Old.ID
			updated = append(updated, d.Item)
		default:
			it, err := updateAdopted(v, d)
			if err != nil {
				return nil, errors.Join(err, v.Notes.Finish())
			}
			updated = append(updated, *it)
		}
	}
	for _, it := range withdrawn {
		switch {
		case slices.ContainsFunc(drafts, func(d adopt.Draft) bool { return d.Old != nil && d.Old.ID == it.ID }):
		case !mayUpdate(it, it.Source.String()+" no longer stands"):
		case request.DryRun:
			done := *it
			done.Done = true
			updated = append(updated, done)
		default:
			done, err := v.Notes.Patch(it, api.ItemPatch{Revision: it.Revision, Agent: c.agent.Name, Done: new(true)})
			if err != nil {
				return nil, errors.Join(err, v.Notes.Finish())
			}
			updated = append(updated, *done)
		}
	}
	if !request.DryRun {
		added, err = addAdopted(v, added)
	}
	return &Adopted{len(files), readAll(v, added), readAll(v, updated)}, errors.Join(err, v.Notes.Finish())
}

// Adoptable counts the points that [Client.Adopt] would find and take, without the cost
// of pinning them.
func (c *Client) Adoptable(ctx context.Context) (int, error) {
	v, err := c.view(ctx)
	if err != nil {
		return 0, err
	}
	defer v.Close()
	_, changes, err := c.unadopted(v, nil)
	return len(changes), err
}

func (c *Client) machine() adopt.Machine {
	return adopt.Machine{Repo: c.repo, Getenv: c.link.Getenv, Skipped: c.link.Notice}
}

func (c *Client) unadopted(v *view.View, paths []string) (_ []*adopt.File, _ []*adopt.Change, _ error) {
	if err := c.link.NeedRepo(); err != nil {
		return nil, nil, err
	}
	all, err := c.machine().Read(v.Ctx, c.link.Dir, paths)
	if err != nil || len(all) == 0 {
		return nil, nil, err
	}
	changes, err := adopt.Match(all, notesOf(v))
	return all, changes, err
}

func notesOf(v *view.View) adopt.Notes {
	wasDeleted := func(id string) bool { return v.Notes.WasDeleted(v.Ctx, id) }
	return adopt.Notes{Repo: v.RepoKey, Each: v.Each, WasDeleted: wasDeleted}
}

// updateAdopted shares a private note whose words have been committed. What is sent is made
// from the commit, so the note's tags, links and former source stay behind.
func updateAdopted(v *view.View, d adopt.Draft) (*workspace.Item, error) {
	if d.Old.IsCapture() && !d.IsCapture() {
		d.ID = d.Old.ID
		return v.Notes.Patch(&d.Item, api.ItemPatch{Agent: d.Agent, Visibility: &d.Visibility})
	}
	return v.Notes.Patch(d.Old, api.ItemPatch{Revision: d.Old.Revision, Agent: d.Agent, Text: &d.Text, Proof: &d.Proof, Source: d.Source})
}

// addAdopted passes over a point whose note a teammate has made private or just deleted,
// which only the gateway can tell. That refuses a whole batch, so each is then tried alone.
func addAdopted(v *view.View, items []workspace.Item) (added []workspace.Item, err error) {
	results, err := v.Notes.Add(items)
	if remote.Is(err, api.Conflict) || remote.Is(err, api.Deleted) {
		for i := 0; i < len(items) && len(items) > 1; i++ {
			one, err := addAdopted(v, items[i:i+1])
			if added = append(added, one...); err != nil {
				return added, err
			}
		}
		return added, nil
	}
	for i := range results {
		added = append(added, results[i].Item)
	}
	return added, err
}

func readAll(v *view.View, items []workspace.Item) (readings []workspace.Reading) {
	for i := range items {
		readings = append(readings, v.Read(&items[i]))
	}
	v.AddDiffs(readings)
	return readings
}
