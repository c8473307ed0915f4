package client

import (
	"context"
	"errors"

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
// it. Those from a file that git does not track stay on this machine until shared.
// Adopting a file again adds its new points and updates the edited ones.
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
	drafts, err := adopt.Pinner{Clone: v.Clone, Here: v.Checkout, Repo: v.RepoKey}.Drafts(ctx, changes)
	if err != nil {
		return nil, err
	}
	var added, updated []workspace.Item
	for _, d := range drafts {
		d.Author, d.AuthorID, d.Agent, d.Model = v.Notes.Reader.Name, v.Member, c.agent.Name, c.agent.Model
		switch {
		case d.Old == nil:
			added = append(added, d.Item)
		case d.Old.AuthorID != v.Member && (c.agent.Unattended || v.Notes.Role() != api.RoleMember):
			c.link.Notice(d.Source.String() + " was edited, but only a member can update " + d.Old.Author + "'s note of it, in their own terminal")
		case request.DryRun:
			d.ID = d.Old.ID
			updated = append(updated, d.Item)
		default:
			it, err := v.Notes.Patch(d.Old, api.ItemPatch{Revision: d.Old.Revision, Agent: d.Agent, Text: &d.Text, Proof: &d.Proof, Source: d.Source})
			if err != nil {
				return nil, errors.Join(err, v.Notes.Finish())
			}
			updated = append(updated, *it)
		}
	}
	if !request.DryRun {
		added, err = addAdopted(v, added)
	}
	return &Adopted{files, readAll(v, added), readAll(v, updated)}, errors.Join(err, v.Notes.Finish())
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

func (c *Client) unadopted(v *view.View, paths []string) (files int, _ []*adopt.Change, _ error) {
	if err := c.link.NeedRepo(); err != nil {
		return 0, nil, err
	}
	all, err := c.machine().Read(v.Ctx, c.link.Dir, paths)
	if err != nil || len(all) == 0 {
		return 0, nil, err
	}
	wasDeleted := func(id string) bool { return v.Notes.WasDeleted(v.Ctx, id) }
	changes, err := adopt.Match(all, adopt.Notes{Repo: v.RepoKey, Each: v.Each, WasDeleted: wasDeleted})
	return len(all), changes, err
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
