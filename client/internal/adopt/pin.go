package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/checkout"
	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/lint"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// Pinner makes the items of changes.
type Pinner struct {
	Clone *checkout.Clone
	Here  *checkout.Checkout // the work tree
	Repo  string             // its key
	Items verify.Items
}

// Draft is an item to add or, if Old is set, the new form of that one.
type Draft struct {
	workspace.Item
	Old *workspace.Item

	change *Change
}

// Drafts returns the items in the order of the changes. It leaves out an edit that is
// older than its note, as on a branch that is behind a teammate's.
func (p Pinner) Drafts(ctx context.Context, changes []*Change) ([]Draft, error) {
	type part struct {
		writing
		draft, place int
	}
	var drafts []Draft
	var proofs [][]workspace.Proof
	var file *File
	var past history
	byCommit := map[string][]part{}
	for _, c := range changes {
		if c.File != file {
			var err error
			if past, err = p.history(ctx, c.File); err != nil {
				return nil, err
			}
			file = c.File
		}
		edit := past.lastEdit(c.Point)
		if c.Old != nil && !c.Old.IsCapture() && p.isBehind(ctx, edit, c.Old.Source) {
			continue
		}
		writings := past.writings(c.Point)
		for place, w := range writings {
			byCommit[w.commit] = append(byCommit[w.commit], part{w, len(drafts), place})
		}
		drafts = append(drafts, Draft{p.item(c, edit), c.Old, c})
		proofs = append(proofs, make([]workspace.Proof, len(writings)))
	}
	for commit, parts := range byCommit {
		at := p.Here
		if commit != "" {
			at = p.Clone.Commit(ctx, commit)
		}
		code := newCode(at, p.Here, p.Repo)
		for _, part := range parts {
			d := &drafts[part.draft]
			proofs[part.draft][part.place] = code.prove(&d.Item, d.change, part.writing)
		}
	}
	for i := range drafts {
		drafts[i].Proof = joined(proofs[i])
		keepPins(&drafts[i].Proof, drafts[i].change)
		drafts[i].Clean()
	}
	err := p.doubt(ctx, drafts)
	return drafts, errors.Join(cmp.Or(ctx.Err(), err), p.Clone.Failure())
}

// doubt makes pending the drafts on which lint has a finding, unless they are stale, which
// tells more. A pin shows only that the code is as it was, not that the words were ever true.
func (p Pinner) doubt(ctx context.Context, drafts []Draft) error {
	paths, texts := map[*File]string{}, map[string]string{}
	for _, d := range drafts {
		if file := d.change.File; len(d.Pins) > 0 && paths[file] == "" {
			paths[file] = file.Name
			if !file.Tracked { // its paths start at the root
				paths[file] = fmt.Sprintf("untracked %d.md", len(paths))
			}
			texts[paths[file]] = file.text
		}
	}
	if len(texts) == 0 {
		return nil
	}
	findings, err := lint.Texts(ctx, p.Clone.Repo, texts)
	checker := verify.New(p.Here, p.Items, p.Repo)
	for i := range drafts {
		d := &drafts[i]
		isOnIt := func(f lint.Finding) bool { return f.File == paths[d.change.File] && d.change.has(f) }
		if slices.ContainsFunc(findings, isOnIt) && checker.Read(&d.Item).State != workspace.Stale {
			d.Gate, d.Pins = workspace.GatePending, nil
		}
	}
	return err
}

// has reports whether a finding of the point's file is on the point.
func (c *Change) has(f lint.Finding) bool {
	if !strings.Contains(c.Text(), f.Written) {
		return false
	}
	start := 0
	for _, p := range c.File.Points {
		if p.Line <= f.Line {
			start = max(start, p.Line)
		}
	}
	// If the point at that line lacks it, it is in a heading, a lead or a joined fragment.
	isThere := slices.ContainsFunc(c.File.Points, func(p Point) bool { return p.Line == start && strings.Contains(p.Text(), f.Written) })
	return c.Line == start || !isThere && strings.Contains(c.Text(), f.Written+"`")
}

func (p Pinner) item(c *Change, edit gitrepo.Edit) workspace.Item {
	it := workspace.Item{
		ID: c.ID, Type: c.Type, Text: c.Text(), Visibility: workspace.Shared, Repo: p.Repo, Commit: edit.Commit, Time: edit.Time,
		Source: &workspace.Source{File: c.File.Name, Line: c.Line, Point: c.ID, Commit: edit.Commit, Time: edit.Time},
	}
	if !c.File.isShared(c.Point) {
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
