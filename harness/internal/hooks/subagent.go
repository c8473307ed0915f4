package hooks

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/calls"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/tools"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

// The journal's marks.
const (
	briefedTasks  = "briefed" // each subagent, with each task that it got notes for
	checkedAgents = "checked" // the subagents whose own transcript has told their task
)

// briefOf is as much of a task as a lens goes by, in a form that may be kept.
func briefOf(task string) string {
	const maxBytes = 16 << 10
	return textfmt.HeadBytes(workspace.CleanText(task), maxBytes)
}

// passOnTask keeps a subagent's task for its start, at which a harness may not repeat it.
func (h *handler) passOnTask() error {
	given := h.event.Call.Delegation
	if given.Task == "" || !h.settings.On(settings.Lens) {
		return nil
	}
	return calls.In(h.Clone.Home()).PutTask(h.event.Session, given.Type, briefOf(given.Task))
}

func (h *handler) startSubagent(ctx context.Context) error {
	h.tally.Injected += tools.FixedTokens()
	if h.event.Subagent == "" || !h.serves(settings.Lens) {
		return nil
	}
	next := calls.In(h.Clone.Home()).TakeTask(h.event.Session, h.event.SubagentType)
	return h.brief(ctx, cmp.Or(briefOf(h.event.SubagentTask), h.writtenTask(), next))
}

// checkTask runs at a subagent's first tool call. Subagents that start at once may have
// taken one another's tasks, and by now each one's transcript has its own.
func (h *handler) checkTask(ctx context.Context) error {
	if h.event.SubagentTranscript == "" || !h.serves(settings.Lens) || h.journal.Has(checkedAgents, h.event.Subagent) {
		return nil
	}
	if task := h.writtenTask(); task != "" && h.journal.Once(checkedAgents, h.event.Subagent) {
		return h.brief(ctx, task)
	}
	return nil
}

// writtenTask is the first thing that a subagent was told, or "" if that is not on disk.
func (h *handler) writtenTask() (task string) {
	const firstRows = 256 << 10
	_, _ = dialect.Lookup(h.event.Harness).OfSubagent().Turns(h.event.SubagentTranscript, 0, firstRows, func(t dialect.Turn) {
		if t.Role == dialect.User && task == "" {
			task = briefOf(t.Text)
		}
	})
	return task
}

// brief gives a subagent the standing notes and those for a task, unless it has them.
func (h *handler) brief(ctx context.Context, task string) error {
	if !h.journal.Once(briefedTasks, h.event.Subagent+"\x00"+task) {
		return nil
	}
	// The notes on a file may have to fit in the same reply.
	request := client.LensRequest{Task: task, MaxBytes: h.event.MaxText - startReserve, NoOverview: true}
	packed, _, err := h.lens(ctx, request, func(string) {})
	if err == nil && len(packed.Items)+len(packed.Rechecks) > 0 {
		h.addContext(packed.Text)
	}
	return err
}

// stopSubagent has the subagent's transcript captured, as a session of its own.
func (h *handler) stopSubagent() error {
	if h.event.Subagent == "" || h.event.SubagentTranscript == "" || !h.captures() {
		return nil
	}
	about := journal.About{
		ID: h.agent().Session, Parent: h.event.Session, Harness: h.event.Harness,
		Transcript: h.event.SubagentTranscript, Root: h.Clone.Root, Commit: h.journal.About().Commit,
	}
	root := h.lastingRoot()
	if err := journal.Of(home.Folder(h.Clone.Home()).StateDir(root), about.ID).Describe(about); err != nil {
		return err
	}
	return h.flushIn(root, about.ID)
}

// lastingRoot is the subagent's work tree, unless that is its own and it changed nothing
// there. The harness then removes it at once, so the parent's is taken.
func (h *handler) lastingRoot() string {
	isChange := func(e journal.Event) bool { return e.Kind == journal.Edit || e.Kind == journal.Write }
	if h.journal.About().Root != "" || slices.ContainsFunc(h.journal.Events(), isChange) {
		return h.Clone.Root
	}
	for _, s := range journal.Everywhere(h.Clone.Home(), h.event.Session) {
		if root := s.About().Root; h.sibling(root) != nil {
			return root
		}
	}
	if project := h.sibling(h.event.ProjectDir); project != nil {
		return project.Root
	}
	return h.Clone.Root
}

// flushSubagents captures again those that share a work tree's folder with the session,
// since a last message may reach the disk late.
func (h *handler) flushSubagents(parent journal.Session) (err error) {
	root := parent.About().Root
	for _, s := range parent.Neighbours() {
		if about := s.About(); about.Parent == h.event.Session {
			err = errors.Join(err, h.flushIn(cmp.Or(root, about.Root), about.ID))
		}
	}
	return err
}
