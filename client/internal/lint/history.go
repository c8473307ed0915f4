package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/once"
	"github.com/memo/memo/internal/textfmt"
)

// maxCommits bounds how far back history is read.
const maxCommits = 20_000

// history is the steps that led to a snapshot, oldest first. The last is what has
// not been committed.
type history struct {
	*refs.Files // every path that there has been
	now         *snapshot
	steps       []gitrepo.LogEntry
	paths       []string // in order
	edits       map[string][]edit

	texts    map[version]string
	outlines map[version][]codegraph.Declaration
	renames  map[int]map[string]gitrepo.Rename
	drafts   map[*document][]edit
	moves    once.Map[string, move]
	firsts   once.Map[passage, int]
}

// edit is one step's change to one file.
type edit struct {
	gitrepo.Change
	step int
}

type version struct{ path, blob string }

func (e edit) before() version { return version{e.Path, e.Old} }
func (e edit) after() version  { return version{e.Path, e.New} }

func (s *snapshot) current(name string) version { return version{name, s.blobs[name]} }

func readHistory(now *snapshot, graft string) *history {
	h := &history{
		now: now, edits: map[string][]edit{}, texts: map[version]string{}, outlines: map[version][]codegraph.Declaration{},
		renames: map[int]map[string]gitrepo.Rename{}, drafts: map[*document][]edit{},
	}
	if now.commit != "" {
		log, err := logOf(now, graft)
		now.fail(err)
		slices.Reverse(log)
		h.steps = log
	}
	h.steps = append(h.steps, gitrepo.LogEntry{Changes: now.changes})
	for step, entry := range h.steps {
		for _, change := range entry.Changes {
			h.edits[change.Path] = append(h.edits[change.Path], edit{change, step})
		}
	}
	h.paths = slices.Sorted(maps.Keys(h.edits))
	h.Files = refs.NewFiles(h.paths)
	return h
}

// logOf lists a snapshot's commits, newest first. With a graft, all that differs from that
// commit is one step.
func logOf(now *snapshot, graft string) ([]gitrepo.LogEntry, error) {
	log, err := now.repo.Log(now.ctx, cmp.Or(graft, now.commit), maxCommits)
	if graft == "" || err != nil {
		return log, err
	}
	tip, tipErr := now.repo.Log(now.ctx, now.commit, 1)
	from, fromErr := commitTree(now.ctx, now.repo, graft)
	to, toErr := commitTree(now.ctx, now.repo, now.commit)
	if err := cmp.Or(tipErr, fromErr, toErr); err != nil {
		return nil, err
	}
	tip[0].Changes = nil
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(from.paths, to.paths)))) {
		if from.blobs[name] != to.blobs[name] {
			tip[0].Changes = append(tip[0].Changes, gitrepo.Change{Path: name, Old: from.blobs[name], New: to.blobs[name]})
		}
	}
	return append(tip, log...), nil
}

func (h *history) text(v version) string {
	text, known := h.texts[v]
	if !known {
		text = h.now.text(v.path, v.blob)
		h.texts[v] = text
	}
	return text
}

// editsFrom returns a file's edits in a step and after it.
func (h *history) editsFrom(name string, step int) []edit {
	edits := h.edits[name]
	first, _ := slices.BinarySearchFunc(edits, step, func(e edit, step int) int { return e.step - step })
	return edits[first:]
}

// happened starts a finding with what a step did.
func (h *history) happened(kind Kind, step int, format string, args ...any) Finding {
	entry, when := h.steps[step], "the work tree"
	if entry.Commit != "" {
		when = fmt.Sprintf("%s (%s)", textfmt.Commit(entry.Commit), entry.Time.Format(time.DateOnly))
	}
	return Finding{Kind: kind, Commit: entry.Commit, Reason: fmt.Sprintf(format, args...) + " in " + when}
}

// firstNamed returns the step at which the instructions first had a mention's text.
func (h *history) firstNamed(m mention) int { return h.firstWith(m.doc, m.Text) }

// lineWritten returns the step at which they first had its whole line.
func (h *history) lineWritten(m mention) int {
	return h.firstWith(m.doc, strings.Trim(m.doc.lines[m.line()-1], " \t-*+•"))
}

type passage struct {
	doc  *document
	text string
}

func (h *history) firstWith(d *document, text string) int {
	return h.firsts.Get(passage{d, text}, func(passage) int {
		for _, draft := range h.draftsOf(d) {
			if indexWord(h.text(draft.after()), text) >= 0 {
				return draft.step
			}
		}
		return len(h.steps)
	})
}

// draftsOf lists a document's versions, with those of the others for its folder,
// since text is often moved from CLAUDE.md to AGENTS.md.
func (h *history) draftsOf(d *document) []edit {
	if drafts, known := h.drafts[d]; known {
		return drafts
	}
	var drafts []edit
	if blob := h.now.blobs[d.path]; len(h.edits[d.path]) == 0 { // older than the commits read, or ignored
		drafts = append(drafts, edit{gitrepo.Change{Path: d.path, New: blob}, -1})
	}
	for _, name := range h.paths {
		if name == d.path || isInstructions(name) && scopeOf(name) == scopeOf(d.path) {
			drafts = append(drafts, edit{gitrepo.Change{Path: name, New: h.edits[name][0].Old}, -1})
			drafts = append(drafts, h.edits[name]...)
		}
	}
	slices.SortStableFunc(drafts, func(a, b edit) int { return a.step - b.step })
	h.drafts[d] = drafts
	return drafts
}
