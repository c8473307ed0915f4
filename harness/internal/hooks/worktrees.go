package hooks

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/calls"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/shellline"
	"github.com/memo/memo/internal/home"
)

// announceCall tells the MCP server who is about to call it, and from which work tree. The
// server itself stays where the harness started it.
func (h *handler) announceCall() error {
	call := h.event.Call
	if h.event.Kind != dialect.BeforeTool || call.ID == "" && call.Signature == "" {
		return nil
	}
	agent := h.agent()
	caller := calls.Caller{Root: h.Clone.Root, Clone: h.Clone.CommonDir, Session: agent.Session, Model: agent.Model}
	if call.Signature != "" {
		return calls.In(h.Clone.Home()).PutSigned(call.Signature, caller)
	}
	return calls.In(h.Clone.Home()).PutCaller(call.ID, h.event.Session, caller)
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

// followCommand moves to the work tree that a command line starts by changing to. A line
// that works anywhere else, even in part, says nothing of this clone.
func (h *handler) followCommand() {
	folders, first := shellline.Parse(h.event.Call.Command).Folders()
	dir, left := h.event.Cwd, false
	for _, folder := range folders {
		dir = h.changeFolder(dir, folder)
		left = left || !h.holds(dir)
	}
	switch {
	case len(folders) == 0:
	case !first:
		h.Outside = h.Outside || left
	case h.holds(dir):
		h.Outside = false
	default:
		other := h.sibling(dir)
		h.Clone, h.Outside, h.event.Cwd = cmp.Or(other, h.Clone), other == nil, dir
	}
}

// changeFolder returns where cd leads. After a command, Claude Code names the folder that
// it ended in, so a step that leads nowhere, or only up, may have been taken already.
func (h *handler) changeFolder(from, to string) string {
	if rest, ok := strings.CutPrefix(to+"/", "~/"); ok {
		to = filepath.Join(home.User(h.Getenv), rest)
	}
	dir := dialect.InFolder(from, to)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || strings.Trim(to, "./") == "" {
		return from
	}
	return dir
}

func (h *handler) holds(dir string) bool {
	return dialect.InRepo(h.Clone.Root, dir, "any") != ""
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
