package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/shellline"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/workspace"
)

const (
	maxOpen      = 100 // of edits, and of failures
	maxFixFiles  = 3   // after more, the edits are a piece of work and not a fix
	maxReasoning = 300
)

// pending is the work that a transcript has begun and not finished. It is saved between
// flushes, so it holds hashes in place of commands, output and code.
type pending struct {
	Edits    []edit    `json:"edits"` // that still stand
	Failures []failure `json:"failures"`
	Asked    string    `json:"asked"` // the user's last request
	Said     string    `json:"said"`  // the agent's words since its last call
	Count    int       `json:"count"` // of all edits
}

type edit struct {
	N    int    `json:"n"`
	Call string `json:"call"`
	Path string `json:"path"`
	Old  string `json:"old"`
	New  string `json:"new"`
	Why  string `json:"why"`
}

type failure struct {
	Command string `json:"command"`
	Tag     string `json:"tag"`
	After   int    `json:"after"` // the count of edits by then
}

// A finder follows a transcript's turns, and collects the rules, fixes and dead ends.
type finder struct {
	*session
	*pending
	calls      map[string]call // that have no result yet
	found      []client.Note
	stated     []dialect.Turn // the user's rules
	progressed bool           // the agent spoke or edited
}

type call struct {
	dialect.Turn
	why string
}

func (f *finder) follow(t dialect.Turn) {
	switch t.Role {
	case dialect.User:
		f.Said = ""
		if len(t.Text) > len("yes, go ahead") || f.Asked == "" {
			f.Asked = clip(strings.Join(sentences(t.Text), " "), maxReasoning)
		}
		for _, t.Text = range rulesIn(t.Text) {
			f.stated = append(f.stated, t)
		}
	case dialect.Agent:
		f.Said, f.progressed = clip(strings.Join(sentences(t.Text), " "), maxReasoning), true
	case dialect.Call:
		f.calls[t.Call.ID], f.Said = call{t, f.Said}, ""
	case dialect.Result:
		c, known := f.calls[t.Call.ID]
		delete(f.calls, t.Call.ID)
		if known && c.Call.Command != "" {
			f.ran(c, t.Result)
		} else if known && !t.Result.Failed {
			f.edited(c)
		}
	}
}

func (f *finder) path(c call, file string) string {
	return dialect.InRepo(f.clone.Root, cmp.Or(c.Cwd, f.clone.Root), file)
}

func (f *finder) edited(c call) {
	for _, change := range c.Call.Edits {
		e := edit{Call: c.Call.ID, Path: f.path(c, change.File), Old: home.Name(change.Old), New: home.Name(change.New), Why: c.why}
		if e.Path == "" {
			continue
		}
		f.progressed = true
		if !f.undo(c, func(was edit) bool {
			return was.Path == e.Path && was.Old == e.New && was.New == e.Old && e.Old != e.New
		}) {
			f.Count++
			e.N = f.Count
			f.Edits = append(f.Edits[max(len(f.Edits)-maxOpen, 0):], e)
		}
	}
}

// undo notes an approach that was given up, and reports whether there was one.
func (f *finder) undo(c call, isUndone func(edit) bool) bool {
	undone := slices.DeleteFunc(slices.Clone(f.Edits), func(e edit) bool { return !isUndone(e) })
	if len(undone) == 0 {
		return false
	}
	f.Edits = slices.DeleteFunc(f.Edits, isUndone)
	// Without a word on what was tried, the note would teach nothing.
	if tried := reasoning(undone); tried != "" {
		places := f.places(undone)
		text := fmt.Sprintf("An edit to %s was tried and undone. Trying it: %q", listNames(places, maxFixFiles), tried)
		if c.why != "" {
			text += fmt.Sprintf(" Undoing it: %q", c.why)
		}
		f.found = append(f.found, client.Note{Type: workspace.DeadEnd, Text: text, Evidence: places})
	}
	return true
}

func reasoning(edits []edit) string {
	if i := slices.IndexFunc(edits, func(e edit) bool { return e.Why != "" }); i >= 0 {
		return edits[i].Why
	}
	return ""
}

// places are the symbols that the journal has for the edits, or else their files.
func (f *finder) places(edits []edit) (places []string) {
	for _, e := range edits {
		var symbols []string
		for _, event := range f.events {
			if event.Call == e.Call && event.Path == e.Path {
				symbols = event.Changed
			}
		}
		places = append(places, anchors(e.Path, symbols)...)
	}
	slices.Sort(places)
	return slices.Compact(places)
}

func (f *finder) ran(c call, result dialect.ToolResult) {
	line := shellline.Parse(c.Call.Command)
	for _, file := range line.Restored() {
		if path := f.path(c, file); !result.Failed {
			f.undo(c, func(e edit) bool { return path == "." || workspace.Covers(path, e.Path) })
		}
	}
	work := clip(line.Work(), shellline.MaxWork)
	if work == "" {
		return
	}
	key := home.Name(work)
	i := slices.IndexFunc(f.Failures, func(was failure) bool { return was.Command == key })
	switch failed := result.ExitCode != nil && *result.ExitCode != 0; {
	case failed && i < 0:
		f.Failures = append(f.Failures[max(len(f.Failures)-maxOpen, 0):], failure{key, result.ErrorTag(), f.Count})
	case failed:
		f.Failures[i] = failure{key, result.ErrorTag(), f.Count} // the edits so far were not the fix
	case i >= 0 && result.Passed() && !c.Call.Background && !shellline.HidesStatus(c.Call.Command):
		f.fixed(work, f.Failures[i])
		f.Failures = slices.Delete(f.Failures, i, i+1)
	}
}

func (f *finder) fixed(command string, was failure) {
	edits := slices.DeleteFunc(slices.Clone(f.Edits), func(e edit) bool { return e.N <= was.After })
	files := slices.Compact(slices.Sorted(slices.Values(each(edits, func(e edit) string { return e.Path }))))
	if len(files) == 0 || len(files) > maxFixFiles {
		return
	}
	places := f.places(edits)
	note := client.Note{Type: workspace.Fix, Evidence: places}
	note.Text = fmt.Sprintf("`%s` failed, and passed after an edit to %s.", command, listNames(places, maxFixFiles))
	if why := reasoning(edits); why != "" {
		note.Text += fmt.Sprintf(" The agent's reason: %q", why)
	}
	if was.Tag != "" {
		note.Tags = []string{was.Tag}
	}
	f.found = append(f.found, note)
}
