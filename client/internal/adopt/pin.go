package adopt

import (
	"context"
	"errors"

	"github.com/memo/memo/client/internal/checkout"
	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// Pinner makes the items of changes.
type Pinner struct {
	Clone *checkout.Clone
	Here  *checkout.Checkout // the work tree
	Repo  string             // its key
}

// Draft is an item to add or, if Old is set, the new form of that one.
type Draft struct {
	workspace.Item
	Old *workspace.Item
}

// Drafts returns the items in the order of the changes. It leaves out an edit that is
// older than its note, as on a branch that is behind a teammate's.
func (p Pinner) Drafts(ctx context.Context, changes []*Change) ([]Draft, error) {
	var drafts []Draft
	written, byCommit := map[*File]map[string]gitrepo.Edit{}, map[string][]int{}
	var points []*Change
	for _, c := range changes {
		if written[c.File] == nil {
			var err error
			if written[c.File], err = p.blame(ctx, c.File, changes); err != nil {
				return nil, err
			}
		}
		edit := written[c.File][c.key()]
		if c.Old != nil && c.File.Tracked && p.isBehind(ctx, edit, c.Old.Source) {
			continue
		}
		byCommit[edit.Commit] = append(byCommit[edit.Commit], len(drafts))
		drafts, points = append(drafts, Draft{p.item(c, edit), c.Old}), append(points, c)
	}
	for commit, indexes := range byCommit {
		at := p.Here
		if commit != "" {
			at = p.Clone.Commit(ctx, commit)
		}
		code := newCode(at, p.Here, p.Repo)
		for _, i := range indexes {
			drafts[i].Proof = code.prove(&drafts[i].Item, points[i], commit != "")
			drafts[i].Clean()
		}
	}
	return drafts, errors.Join(ctx.Err(), p.Clone.Failure())
}

func (p Pinner) item(c *Change, edit gitrepo.Edit) workspace.Item {
	it := workspace.Item{
		ID: c.ID, Type: c.Type, Text: c.Text(), Visibility: workspace.Shared, Repo: p.Repo, Commit: edit.Commit, Time: edit.Time,
		Source: &workspace.Source{File: c.File.Name, Line: c.Line, Point: c.ID, Commit: edit.Commit, Time: edit.Time},
	}
	if !c.File.Tracked {
		it.Visibility, it.Tags = workspace.Private, []string{workspace.CapturedTag}
	} else if it.Type == workspace.Preference { // which is one member's, in every repo
		it.Type = workspace.Convention
	}
	return it
}

func (p Pinner) isBehind(ctx context.Context, edit gitrepo.Edit, adopted *workspace.Source) bool {
	if adopted.Commit == "" {
		return false
	}
	// Having the commit proves nothing of an edit that was made on top of it, uncommitted.
	committed := !adopted.Time.After(p.Clone.Commit(ctx, adopted.Commit).HeadTime())
	hasSeen := committed && p.Here.Ancestry(adopted.Commit) == verify.Ancestor
	return !hasSeen && !edit.Time.After(adopted.Time)
}
