package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/shellline"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/handover"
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

	Prompt    string   `json:"prompt"`    // the user's last words, which may only agree
	TextNext  bool     `json:"text_next"` // their next are a text to work on
	Concluded []string `json:"concluded"` // the ids of the last conclusion
	Opened    []string `json:"opened"`    // the files of all its exchanges
	Task      task     `json:"task"`

	Ran     bool      `json:"ran"` // any command, which may have changed any file
	Began   time.Time `json:"began"`
	Since   time.Time `json:"since"`   // the time of the baseline last used
	Earlier []string  `json:"earlier"` // the files changed before that, or by the session that it took over from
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

// A finder follows a transcript's turns, and collects its exchanges, fixes and dead ends.
type finder struct {
	*session
	*pending
	calls     map[string]call // that have no result yet
	found     []client.Note
	exchanges []*exchange
}

type call struct {
	dialect.Turn
	why string
}

func (f *finder) follow(t dialect.Turn) {
	f.Began = cmp.Or(f.Began, t.Time)
	switch t.Role {
	case dialect.User:
		p := readPrompt(t.Text, f.TextNext)
		if f.about.Parent != "" {
			p = prompt{request: p.request} // another agent wrote it
		}
		f.begin(p)
	case dialect.Agent:
		words := sentences(t.Text)
		f.Said, f.TextNext = clip(join(words), maxReasoning), f.TextNext || len(words) < 4 && asksForText.inAny(words)
		e := f.exchange()
		e.messages, e.replied = append(e.messages, t.Text), true
	case dialect.Call:
		f.calls[t.Call.ID], f.Said = call{t, f.Said}, ""
		f.called(call{Turn: t})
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

// begin starts an exchange.
func (f *finder) begin(p prompt) {
	const fewest = 3 // terms in a request that can be understood alone
	e := &exchange{prompt: p, proposed: f.Said}
	f.Said, f.Prompt, f.TextNext = "", clip(p.request, maxGoal), p.textNext
	_, resumes := handover.Request(p.request)
	if f.Asked == "" || resumes || len(topic(p.request)) >= fewest && !assent.in(p.request) {
		if followsOn.in(p.request) || p.settles {
			e.context = f.Asked
		}
		e.before, f.Asked = f.Asked, f.Prompt
	}
	e.asked = f.Asked
	f.exchanges = append(f.exchanges, e)
}

// exchange returns the one under way, which may have begun before the last flush.
func (f *finder) exchange() *exchange {
	if len(f.exchanges) == 0 {
		f.exchanges = []*exchange{{prompt: prompt{request: f.Prompt}, asked: f.Asked}}
	}
	return f.exchanges[len(f.exchanges)-1]
}

// onlyLooks is a shell line that changes no file of the work tree, unless by a redirect.
const onlyLooks cue = `^((cd|ls|cat|grep|rg|head|tail|wc|gh|memo|pytest|git (add|commit|push|status|diff|log|show|grep)|\w+ (run )?(test|vet|build|check))\b([^;&|]|>&)*[;&| ]*)+$`

func (f *finder) called(c call) {
	e := f.exchange()
	e.replied, e.worked = false, e.worked || c.Call.Command != "" || len(c.Call.Edits) > 0
	edits := len(c.Call.Edits) > 0
	files := append(each(c.Call.Edits, func(change dialect.Edit) string { return change.File }), c.Call.Read)
	if c.Call.Command != "" {
		line := shellline.Parse(c.Call.Command)
		f.Ran, files = true, slices.Concat(line.Printed(), line.Written())
		edits = edits || len(line.Written()) > 0 || !onlyLooks.in(c.Call.Command)
	}
	if edits {
		e.edited, e.editedAt = true, len(e.messages)
	}
	for _, file := range files {
		if path := f.path(c, file); path != "" && path != "." {
			e.files = append(without(e.files, []string{path}), path)
			f.Opened = append(without(f.Opened[max(len(f.Opened)-maxOpen, 0):], []string{path}), path)
		}
	}
}

func (f *finder) path(c call, file string) string {
	root := cmp.Or(f.about.Root, f.clone.Root)
	return dialect.InRepo(root, dialect.InFolder(root, c.Cwd), file)
}

func (f *finder) edited(c call) {
	for _, change := range c.Call.Edits {
		e := edit{Call: c.Call.ID, Path: f.path(c, change.File), Old: home.Name(change.Old), New: home.Name(change.New), Why: c.why}
		if e.Path == "" {
			continue
		}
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

// anchors returns the evidence for an edit. It leaves out a class whose method is
// listed, since an edit to any other method would then make the note stale.
func anchors(file string, symbols []string) (evidence []string) {
	if len(symbols) == 0 {
		return []string{evidenceFor(file, "")}
	}
	for _, name := range symbols {
		if !slices.ContainsFunc(symbols, func(other string) bool { return strings.HasPrefix(other, name+".") }) {
			evidence = append(evidence, evidenceFor(file, name))
		}
	}
	return evidence
}
