package capture

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/handover"
)

const (
	keptHandovers = 5 // of each kind, in a repo

	maxGoal      = 400 // characters
	maxRemaining = 1500
	minDone      = 200
	maxDone      = 800
	maxGoals     = 3
)

// A task is how a session's work stands.
type task struct {
	Goals     []string `json:"goals"` // the first request, and the latest
	Done      []string `json:"done"`
	Remaining string   `json:"remaining"`
	Changed   []string `json:"changed"`
	Named     []string `json:"named"` // evidence for what remains
	Finished  bool     `json:"finished"`
	Written   bool     `json:"written"`
	TookOver  string   `json:"took_over"` // the id of another session's hand-over
}

// advance takes in an exchange.
func (t *task) advance(e *exchange, o outcome) {
	if !e.worked && len(o.remaining) == 0 {
		return
	}
	related := t.Remaining == "" || e.goesOn() || e.covers(t.Remaining, o) >= 0.34
	if len(t.Goals) == 0 && e.context != "" {
		t.Goals = []string{e.context}
	}
	if _, resumes := handover.Request(e.asked); e.asked != "" && !slices.Contains(t.Goals, e.asked) && (e.edited && !resumes || len(t.Goals) == 0) {
		t.Goals = append(t.Goals, e.asked)
		if len(t.Goals) > maxGoals {
			t.Goals = slices.Delete(t.Goals, 1, 2)
		}
	}
	if progress.inAny(o.done) && related {
		t.Done = slices.DeleteFunc(t.Done, counted.in)
	}
	if done := join(o.done); len(topic(done)) > 1 {
		t.Done = append(latest(t.Done), clip(done, maxDone))
	}
	switch left := clip(join(o.remaining), maxRemaining); {
	case left != "" && (related && e.worked || share(topic(t.Remaining), topic(left)) >= 0.5):
		t.Remaining = left
	case left != "":
		t.Remaining = clip(t.Remaining+" "+left, maxRemaining)
	case e.replied && related && e.completes(t.Remaining, o):
		t.Remaining, o.finished = "", true
	}
	small := len(t.Changed) == 1 && account.inAny(slices.Concat(o.done, o.conclusion))
	t.Finished = t.Remaining == "" && e.replied && (o.finished || small || t.Finished)
}

const (
	counted cue = `\b\d+ ?(of|/|out of) ?(the )?\d+\b`
	allDone cue = `\b(all (\d+ |\w+ )?(\w+ )?(are |is )?(now )?(done|\w+ed)|(is|are) (now )?(complete|finished|done)|that('s| was) the last|nothing (is )?(left|remains)|no \w+ (left|remain))\b`
	assent  cue = `^(y(es|ep|eah)?|ok(ay)?|sure|go( ahead| on| for it)?|do (it|that|them|those)( too)?|please( do)?|sounds good|great|good|next|thanks|[ ,.!])+$|^(好的?|可以|是的?)[。！]?$`
)

// completes reports whether an exchange on the remaining work did all of it. A turn that
// only commits or runs the tests also says "done".
func (e *exchange) completes(remaining string, o outcome) bool {
	return allDone.inAny(slices.Concat(o.done, o.conclusion)) && (e.edited || e.goesOn()) ||
		e.edited && e.goesOn() && o.finished || (e.edited || o.finished) && e.covers(remaining, o) >= 0.5
}

// goesOn reports whether the user asked only for the work to go on.
func (e *exchange) goesOn() bool {
	_, resumes := handover.Request(e.prompt.request)
	return resumes || assent.in(e.prompt.request)
}

// covers returns how much of the remaining work an exchange speaks of, from 0 to 1.
func (e *exchange) covers(remaining string, o outcome) float64 {
	for _, filler := range []cue{remains, mayRemain} {
		remaining = filler.pattern().ReplaceAllStringFunc(remaining, func(cue string) string {
			if len(cue) > len("remaining steps") {
				return cue
			}
			return " "
		})
	}
	said := e.prompt.request + " " + join(slices.Concat(o.done, o.conclusion, o.remaining)) + " " + strings.Join(e.files, " ")
	return share(topic(remaining), terms.Index(said))
}

// takeOver makes another session's open work this one's, if an exchange went on with it.
func (f *finder) takeOver(ctx context.Context, e *exchange, o outcome) error {
	if f.Task.TookOver != "" || !e.worked || e.delegated {
		return nil
	}
	open, err := f.private(ctx, workspace.Summary, workspace.Filter{Tags: []string{handover.StoppedTag}})
	open = slices.DeleteFunc(open, func(it workspace.Reading) bool {
		return it.Done || it.Session == f.about.ID || it.State == workspace.Elsewhere
	})
	i := -1
	if subject, ok := handover.Request(e.asked); ok && (len(subject) > 0 || len(f.Task.Goals) == 0) {
		i = handover.Pick(open, subject)
	}
	if i < 0 && len(f.Task.Changed) > 0 {
		i = slices.IndexFunc(open, func(it workspace.Reading) bool { return e.covers(handover.Parse(it.Text).Remaining, o) >= 0.6 })
	}
	if err != nil || i < 0 {
		return err
	}
	was, t := handover.Parse(open[i].Text), &f.Task
	t.TookOver, t.Remaining = open[i].ID, strings.TrimSpace(was.Remaining+" "+t.Remaining)
	t.Goals, t.Done = slices.Insert(t.Goals, 0, was.Goal), slices.Insert(t.Done, 0, was.Done)
	t.Named = append(t.Named, open[i].Evidence...)
	if was.Changed != "" {
		f.Earlier = slices.Concat(f.Earlier, strings.Split(was.Changed, ", "))
		t.addChanged(f.Earlier)
	}
	return nil
}

// closeFinished puts away the open work that the user says they have finished.
func (f *finder) closeFinished(ctx context.Context, e *exchange) error {
	if e.prompt.finished == "" {
		return nil
	}
	if t := &f.Task; t.Remaining != "" && finishes(e.prompt.finished, strings.Join(t.Goals, " "), t.Remaining) {
		t.Remaining, t.Finished = "", true
	}
	open, err := f.private(ctx, workspace.Summary, workspace.Filter{Tags: []string{handover.StoppedTag}})
	for _, it := range open {
		if was := handover.Parse(it.Text); err == nil && it.IsCapture() && !it.Done && finishes(e.prompt.finished, was.Goal, was.Remaining) {
			_, err = f.memo.Update(ctx, it.ID, client.Change{Done: new(true)})
		}
	}
	return err
}

// finishes reports whether a sentence names the whole of some work, or most of what remained.
func finishes(said, goal, remaining string) bool {
	const filler cue = didIt + `|\b(myself|by hand|yesterday|last night|this morning|and (committed|pushed|merged)|btw|fyi)\b`
	subject := topic(filler.pattern().ReplaceAllString(said, " "))
	left := topic(mayRemain.pattern().ReplaceAllString(remaining, " "))
	return len(subject) > 1 && share(subject, terms.Index(goal)) > 0.5 || share(left, terms.Index(said)) >= 0.5
}

func (t *task) addChanged(paths []string) {
	t.Changed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Changed, paths))))
}

// handover fits the task into a note. What is done gives way first, since git has that too.
func (t *task) handover(failing string) handover.Handover {
	h := handover.Handover{Finished: t.Finished && failing == "", Remaining: strings.TrimSpace(t.Remaining + " " + failing)}
	h.Remaining = strings.TrimPrefix(h.Remaining, "Remaining: ")
	for i, goal := range t.Goals {
		h.Goal = strings.TrimSpace(h.Goal + " " + clip(goal, maxGoal/min(i+1, 2)))
	}
	room := func() int { return workspace.MaxText - utf8.RuneCountInString(h.String()) - len("\nDone: \nChanged: ") }
	for n := min(len(t.Changed), workspace.MaxText/4); n > 0; n-- {
		if h.Changed = listNames(t.Changed, n); room() >= minDone {
			break
		}
	}
	for _, done := range slices.Backward(t.Done) {
		if left := min(room(), maxDone-utf8.RuneCountInString(h.Done)); left >= minDone/2 {
			h.Done = strings.TrimSpace(textfmt.Clip(strings.TrimPrefix(done, "Done: "), left-1) + " " + h.Done)
		}
	}
	return h
}

// noteHandover writes how the work stands, in place of the session's earlier note on that.
func (f *finder) noteHandover(ctx context.Context) error {
	t := &f.Task
	if len(t.Changed) == 0 && t.Remaining == "" && t.TookOver == "" {
		return f.dropOlderHandovers(ctx, nil)
	}
	note := client.Note{Type: workspace.Summary, Tags: []string{handover.StoppedTag}}
	var failing string
	if last := f.failingCommand(); last != nil && f.settings.On(settings.Observe) {
		failing = clip(last.Outcome(), maxReasoning) + "."
		note.Tags = append(note.Tags, commandTag+home.Name(last.Command))
	}
	h := t.handover(failing)
	if h.Finished && len(t.Changed) < 2 && t.TookOver == "" {
		return f.dropOlderHandovers(ctx, nil) // git says all that there is to say
	}
	if note.Text = h.String(); h.Finished {
		note.Tags = []string{handover.FinishedTag}
	}
	edited := slices.DeleteFunc(f.places(f.Edits), func(place string) bool { return !slices.Contains(t.Changed, fileOf(place)) })
	others := without(t.Changed, each(edited, fileOf))
	places := slices.Concat(edited, each(others[:min(len(others), 4*maxEvidence)], func(path string) string { return evidenceFor(path, "") }))
	// With the code that remains to be changed, the note goes stale when someone else does that.
	ahead := slices.DeleteFunc(slices.Clone(t.Named), func(place string) bool {
		return len(places) > 0 && (h.Finished || slices.Contains(t.Changed, fileOf(place)))
	})
	var err error
	if note.Evidence, err = f.memo.Vet(ctx, slices.Insert(places, min(len(places), maxEvidence-maxFallback), ahead...)); err != nil {
		return err
	}
	written, err := f.write(ctx, []client.Note{note})
	if err != nil || len(written) == 0 {
		return err
	}
	return f.dropOlderHandovers(ctx, &written[0].Item)
}

// failingCommand returns the session's last build or test that still fails. One that
// failed before work that the agent calls finished was most likely run another way since.
func (f *finder) failingCommand() *journal.Event {
	commands := journal.Sum(f.events).Commands
	if f.Task.Finished {
		commands = commands[max(len(commands)-1, 0):]
	}
	for _, e := range slices.Backward(commands) {
		if e.Failed() {
			return &e
		}
	}
	return nil
}

// dropOlderHandovers leaves the newest, if there is one, and the latest of other sessions.
func (f *finder) dropOlderHandovers(ctx context.Context, newest *workspace.Item) error {
	all, err := f.private(ctx, workspace.Summary, workspace.Filter{Tags: []string{handover.StoppedTag, handover.FinishedTag}})
	count := map[bool]int{}
	for i := 0; err == nil && i < len(all); i++ {
		it := &all[i].Item
		isNewest := newest != nil && it.ID == newest.ID
		if !it.IsCapture() || isNewest || it.Session != f.about.ID && (newest == nil || it.Repo != newest.Repo) {
			continue
		}
		// A session that moved between work trees is captured in each, and changed files in one.
		if it.Session == f.about.ID && !f.Task.Written && len(f.Task.Changed) == 0 && handover.Parse(it.Text).Changed != "" {
			continue
		}
		count[handover.IsOpen(it)]++
		if it.Session == f.about.ID || it.ID == f.Task.TookOver || count[handover.IsOpen(it)] >= keptHandovers {
			_, err = f.memo.Delete(ctx, it.ID)
		}
	}
	f.Task.Written = newest != nil
	return err
}
