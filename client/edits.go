package client

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// Edits are what an agent's session has done to the work tree.
type Edits struct {
	Session string
	Base    string // the commit that it began on; HEAD if empty
	// Files has the symbols that it changed in each file, or none if it may have
	// changed any.
	Files map[string][]string
	// Quick looks only at the session's own notes and those that cite the files, and
	// not for those that rest on them through other code.
	Quick bool
	// Skip, if set, names the notes to pass over.
	Skip func(*workspace.Item) bool
}

// MadeStale returns the notes, whoever wrote them, that the edits have made stale, with
// their changes. Near the context's deadline it returns those that it has, and is not
// complete. Like Remind, it calls no gateway.
func (c *Clone) MadeStale(ctx context.Context, edits Edits) (found []workspace.Reading, complete bool, err error) {
	if deadline, ok := ctx.Deadline(); ok {
		// One note's long history must not cost the caller those that were found before it.
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-300*time.Millisecond))
		defer cancel()
	}
	err = c.readCopy(ctx, func(v *view) error {
		b := blame{view: v, Edits: edits, base: cmp.Or(edits.Base, v.checkout.Head())}
		b.atBase, b.atHead = v.at(b.base), v.at(v.checkout.Head())
		seen := map[string]bool{}
		complete = true
		visit := func(it *workspace.Item) bool {
			if complete = !v.hasUnder(time.Second); !complete || seen[it.ID] || isMachineMade(it) || edits.Skip != nil && edits.Skip(it) {
				return complete
			}
			seen[it.ID] = true
			if r := v.checker.Read(it); r.State == workspace.Stale && !r.Remote && b.isToBlame(it, &r) {
				r.Change = v.change(&r)
				found = append(found, r)
			}
			return true
		}
		err := v.items.OfSession(ctx, edits.Session, visit)
		for _, path := range slices.Sorted(maps.Keys(edits.Files)) {
			err = cmp.Or(err, v.items.InFile(ctx, path, visit))
		}
		if err != nil || edits.Quick {
			return err
		}
		return v.each(visit)
	})
	return found, complete && err == nil, err
}

// blame tells what a session made stale from what was so already, or became so through
// someone else's edit.
type blame struct {
	*view
	Edits
	base           string
	atBase, atHead *verify.Checker
}

func (b blame) isToBlame(it *workspace.Item, r *workspace.Reading) bool {
	if it.Session == b.Session {
		return true
	}
	changes := slices.DeleteFunc(b.changes(r, map[string]bool{}), func(c verify.Change) bool { return c.Caveat })
	if slices.ContainsFunc(changes, b.made) {
		// No commit speaks for a note that was pinned to uncommitted code.
		return slices.ContainsFunc(it.Pins, func(pin workspace.Pin) bool { return pin.Dirty }) ||
			b.atBase.Read(it).State != workspace.Stale || b.atHead.Read(it).State != workspace.Stale
	}
	// What is left is a name that leads elsewhere, through an import or a manifest.
	isChanged := func(path string) bool { return slices.Contains(b.checkout.ChangedSince(b.base), path) }
	byOthers := func(path string) bool { _, edited := b.Files[path]; return !edited && isChanged(path) }
	return len(changes) > 0 && !slices.ContainsFunc(it.Paths(), byOthers) &&
		!slices.ContainsFunc(changes, func(c verify.Change) bool { return isChanged(c.Old.Path) || isChanged(c.New.Path) }) &&
		b.atBase.Read(it).State == workspace.Verified
}

// made reports whether a change is in an edited file, and in no symbol there that
// changed without the session.
func (b blame) made(change verify.Change) bool {
	span, tree := change.New, verify.Tree(b.checkout)
	if _, edited := b.Files[span.Path]; !edited {
		span, tree = change.Old, b.checkout.At(change.Since)
	}
	names, edited := b.Files[span.Path]
	if !edited || len(names) == 0 {
		return edited
	}
	fingerprint := func(tree verify.Tree, name string) string {
		outline, _ := tree.Outline(span.Path)
		if i := slices.IndexFunc(outline.Symbols, func(d codegraph.Declaration) bool { return d.Name == name }); i >= 0 {
			return outline.Symbols[i].Fingerprint
		}
		return ""
	}
	outline, _ := tree.Outline(span.Path)
	return !slices.ContainsFunc(outline.Symbols, func(d codegraph.Declaration) bool {
		return d.Kind != codegraph.Part && d.Line <= span.First && span.Last <= d.EndLine && !slices.Contains(names, d.Name) &&
			fingerprint(b.checkout.At(cmp.Or(change.Since, b.base)), d.Name) != fingerprint(b.checkout, d.Name)
	})
}
