package hooks

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/calls"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/journal"
)

// announceCall tells the MCP server who is about to call it, and from which work tree. The
// server itself stays where the harness started it.
func (h *handler) announceCall() error {
	if h.event.Kind != dialect.BeforeTool || h.event.Call.ID == "" {
		return nil
	}
	agent := h.agent()
	caller := calls.Caller{Root: h.Clone.Root, Clone: h.Clone.CommonDir, Session: agent.Session, Model: agent.Model}
	return calls.In(h.Clone.Home()).PutCaller(h.event.Call.ID, h.event.Session, caller)
}

// followFile moves to the work tree of a file that the agent reads or edits, if that is
// another of the same clone.
func (h *handler) followFile() {
	file := h.event.Call.Read
	if len(h.event.Call.Edits) > 0 {
		file = h.event.Call.Edits[0].File
	}
	if file == "" || dialect.InRepo(h.Clone.Root, h.event.Cwd, file) != "" {
		return
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(h.event.Cwd, file)
	}
	h.Clone = cmp.Or(h.sibling(filepath.Dir(file)), h.Clone)
}

// sibling returns the work tree around dir, or nil unless it is one of this clone's.
func (h *handler) sibling(dir string) *client.Clone {
	if dir == "" {
		return nil
	}
	other, err := client.Locate(client.Options{Dir: dir, Getenv: h.Getenv})
	if err != nil || other.CommonDir != h.Clone.CommonDir {
		return nil
	}
	return other
}

// flushEverywhere captures a session that has ended, and its subagents, in each of the
// clone's work trees that it was in and that is still there.
func (h *handler) flushEverywhere() error {
	err := h.flush()
	for _, s := range journal.Everywhere(h.Clone.Home(), h.event.Session) {
		err = errors.Join(err, h.flushSubagents(s))
		about := s.About()
		if s == h.journal || h.sibling(about.Root) == nil {
			continue
		}
		if _, moved := os.Stat(about.Transcript); moved != nil {
			about.Transcript = h.event.Transcript
		}
		err = errors.Join(err, s.Describe(about), h.flushIn(about.Root, about.ID))
	}
	return err
}
