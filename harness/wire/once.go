package wire

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/memo/memo/internal/jsonedit"
)

// A Run is one start of a hook. A harness starts every hook that it finds for an event,
// in its own files and maybe in Claude Code's, and only one of them may answer.
type Run struct {
	Harness  string // that started it
	WiredFor string // the harness that its command names
	Event    string
	// Its command says whether it is from a committed file that has a local twin, or
	// from the plugin.
	Committed, Plugin bool

	Root, CommonDir string // of the work tree that the agent is in
	ProjectDir      string // where the harness was started, if it says
}

// GivesWay reports whether the harness also starts a hook that comes before this one.
func (r Run) GivesWay() bool {
	places := r.places(cmp.Or(r.ProjectDir, r.Root))
	// With none where it was started, the harness has found the work tree's.
	if r.Harness != claudeName && r.ProjectDir != "" && r.ProjectDir != r.Root &&
		!slices.ContainsFunc(places, func(p place) bool { return p.answers(r.Event) }) {
		places = r.places(r.Root)
	}
	for _, place := range places {
		if !r.Plugin && place.Name == r.WiredFor && place.committed == r.Committed {
			return false
		}
		if place.answers(r.Event) {
			return true
		}
	}
	return false
}

// A place is a file in which a harness looks for hooks.
type place struct {
	hooks
	path string
}

// places lists those of the harness. Its own come before Claude Code's, and a local file
// before a committed one, because only that can call a memo that is not on PATH.
func (r Run) places(project string) []place {
	in := func(dir, name string, h hooks) place { return place{h, filepath.Join(dir, name)} }
	local, team := in(project, claudeLocal, claudeHooks()), in(project, claudeTeam, claudeHooks().forTeam())
	switch r.Harness {
	case claudeName: // in a subfolder or a worktree, it uses the main checkout's local settings
		return []place{local, in(r.Root, claudeLocal, claudeHooks()), in(filepath.Dir(r.CommonDir), claudeLocal, claudeHooks()), team}
	case copilotName:
		return []place{in(project, copilotLocal, copilotHooks()), in(project, copilotTeam, copilotHooks().forTeam()), local, team}
	case cursorName:
		return []place{in(project, cursorHookFile, cursorHooks()), local, team}
	}
	return nil
}

func (p place) answers(event string) bool {
	content, _ := readText(p.path)
	doc := jsonedit.Parse(content)
	if p.Name == claudeName && doc.Loose() {
		return false
	}
	return slices.ContainsFunc(p.find(doc), func(w wiredHook) bool {
		hook, _ := p.Hook(w.event)
		return w.event == event || slices.Contains(hook.Aliases, event)
	})
}
