package client

import (
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/handover"
)

// resumed returns the hand-over of another session that a prompt asks to go on with, and
// then what that session concluded. Unless the prompt is its session's first, it must
// name the work, since a bare "continue" then means the work at hand.
func resumed(v *view.View, prompt, session string, first bool) (notes []workspace.Reading, err error) {
	const maxOpen, maxConclusions = 50, 2
	subject, ok := handover.Request(prompt)
	if !ok || len(subject) == 0 && !first {
		return nil, nil
	}
	var open []workspace.Reading
	filter := workspace.Filter{Types: []workspace.Type{workspace.Summary}, Tags: []string{handover.StoppedTag}, Repo: v.RepoKey}
	err = v.Notes.Search(v.Ctx, protocol.Search{Query: handover.StoppedTag, Filter: filter, Limit: maxOpen}, nil, func(hit *protocol.Hit) bool {
		it := &hit.Item
		if !handover.IsOpen(it) || it.Session == session || len(subject) == 0 && it.AuthorID != v.Member {
			return true
		}
		// Work that touched no file has no evidence, and is still to be done.
		if r := v.Read(it); isServed(r.State) || r.State == workspace.Pending {
			open = append(open, r)
		}
		return len(open) < maxOpen
	})
	slices.SortFunc(open, func(a, b workspace.Reading) int { return b.Time.Compare(a.Time) })
	i := handover.Pick(open, subject)
	if err != nil || i < 0 {
		return nil, err
	}
	notes = []workspace.Reading{open[i]}
	err = v.Notes.OfSession(v.Ctx, open[i].Session, func(it *workspace.Item) bool {
		if isMachineMade(it) || !it.IsCapture() || it.Type == workspace.Preference || it.Type == workspace.Convention {
			return true
		}
		if r := v.Read(it); isServed(r.State) {
			notes = append(notes, r)
		}
		return len(notes) <= maxConclusions
	})
	return notes, err
}

// capturedOn visits the few captured notes that are on a prompt's subject.
func capturedOn(v *view.View, prompt string, visit func(*workspace.Item) bool) error {
	const compared, most = 10, 2
	filter := workspace.Filter{
		Types: []workspace.Type{workspace.Gotcha, workspace.DeadEnd, workspace.Fact, workspace.Summary},
		Tags:  []string{workspace.CapturedTag}, Repo: v.RepoKey,
	}
	seen, visited := 0, 0
	return v.Notes.Search(v.Ctx, protocol.Search{Query: prompt, Filter: filter, Limit: compared}, nil, func(hit *protocol.Hit) bool {
		seen++
		if !isHistory(&hit.Item) && handover.IsAbout(&hit.Item, prompt) {
			visited++
			return visit(&hit.Item) && visited < most
		}
		return seen < compared
	})
}

// isHistory is true of what hooks logged of work that is over. It is served only to a
// task that it matches.
func isHistory(it *workspace.Item) bool {
	return isMachineMade(it) && it.IsCapture() && !handover.IsOpen(it)
}

// dropReads takes out of a captured note its account of files that were read, which hooks
// once stored, and reports whether anything is left to serve.
func dropReads(it *workspace.Item) bool {
	if !isMachineMade(it) || !slices.Contains(it.Tags, workspace.CapturedTag) || handover.Is(it) {
		return true
	}
	isRead := func(line string) bool { return strings.HasPrefix(line, "Read ") }
	lines := strings.Split(it.Text, "\n")
	if it.Type == workspace.Observation || !slices.ContainsFunc(lines, isRead) {
		return !isRead(it.Text)
	}
	lines = slices.DeleteFunc(lines, isRead)
	it.Text = strings.Join(lines, "\n")
	return len(lines) > 1 // the first has only the date
}
