// Command notes measures what becomes of real notes when they are read years after
// they were written, with the first release beside today's memo.
package main

import (
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/workspace"
)

var (
	notesDir  = flag.String("notes", "", "read the labelled notes from this `folder` (default: the cache's notes/)")
	clonesDir = flag.String("clones", "", "find each repo by its name in this `folder` (default: the cache's clones/)")
	verbose   = flag.Bool("v", false, "list each miss, with memo's reason")
)

// A note was written at one commit, and judged true or false at a later one.
type note struct {
	sandbox.Note
	Repo, From, To, Why string
	True                bool
}

// shortTask names the note's code, and has nothing from its text.
func (n note) shortTask() string {
	ref := must.Get(workspace.ParseEvidence(n.Evidence[0])).Ref
	if ref.Name == "" {
		return "Change " + ref.Path
	}
	return "Change " + ref.Name
}

// An outcome is what a reader at the later commit gets of a note.
type outcome struct {
	note
	sandbox.Item
	byText, byCode bool   // its text is in the lens for that task
	entry          string // in the lens for its own text
}

// A result has the outcomes of the same notes under each binary. Upgraded notes were
// written by the first release and are read by today's, and unmoved ones likewise,
// but at the commit where they were written.
type result struct {
	today, first, upgraded, unmoved []outcome
	repos, leftOut                  []string
}

func main() { setup.Main(run) }

func run() {
	dir := setup.Folder(*notesDir, "notes")
	files, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	must.Hold(len(files) > 0, "%s has no *.jsonl; docs/benchmarks.md says what to put there", dir)
	before := setup.Before()
	setup.Ready()
	var r result
	for _, file := range setup.Size(files, files[len(files)-1:]) {
		notes := must.Lines[note](string(must.Get(os.ReadFile(file))))
		must.Hold(len(notes) > 0 && !slices.ContainsFunc(notes, func(n note) bool {
			return n.Repo != notes[0].Repo || n.From != notes[0].From || n.To != notes[0].To || len(n.Evidence) == 0
		}), "%s must hold notes with evidence, on one repo and one pair of commits", file)
		r.measure(notes, before)
	}
	must.Hold(len(r.repos) > 0, "memo refused most notes of every repo in %s", dir)
	r.print()
}

func (r *result) measure(notes []note, before string) {
	repo, from, to := notes[0].Repo, notes[0].From, notes[0].To
	box := sandbox.New("")
	defer box.Remove()
	// Borrowing the objects spares copying years of history, and works if old large files are missing.
	must.Do(os.RemoveAll(filepath.Join(box.Repo, ".git")))
	box.Git("clone", "-q", "--shared", "--no-checkout", filepath.Join(setup.Folder(*clonesDir, "clones"), path.Base(repo)), ".")
	written := write(box, notes)
	if 2*len(only(written, refused)) > len(notes) { // memo does not read its language
		r.leftOut = append(r.leftOut, repo)
		return
	}
	r.repos = append(r.repos, repo)
	r.today = append(r.today, ask(box, read(box, to, written))...)

	box.Memo("worker")
	box.Forget()
	written = write(box.Use(before), notes)
	r.first = append(r.first, ask(box, read(box, to, written))...)
	box.Memo("worker")
	r.upgraded = append(r.upgraded, ask(box, read(box.Use(setup.Memo), to, written))...)
	r.unmoved = append(r.unmoved, read(box, from, written)...)
}

func write(box *sandbox.Box, notes []note) (written []outcome) {
	box.CheckOut(notes[0].From)
	box.Memo("init", "--local")
	var lines []sandbox.Note
	for _, n := range notes {
		lines = append(lines, n.Note)
	}
	for i, item := range box.Offer(lines) {
		written = append(written, outcome{note: notes[i], Item: item})
	}
	box.Memo("worker")
	return written
}

func read(box *sandbox.Box, commit string, written []outcome) (all []outcome) {
	box.CheckOut(commit)
	items := box.Items()
	for _, o := range written {
		if !refused(o) {
			id := o.ID
			o.Item = items[id]
			must.Hold(o.ID == id, "memo list lacks the note %q", o.Text)
		}
		all = append(all, o)
	}
	return all
}

// ask adds what the lens gives, at its default budget.
func ask(box *sandbox.Box, all []outcome) []outcome {
	for i := range all {
		o := &all[i]
		lens := box.Run("", "memo", "context", "--", o.Text)
		o.byText, o.entry = serves(lens, o.Text), entryOf(lens, o.ID)
		if o.True {
			o.byCode = serves(box.Run("", "memo", "context", "--", o.shortTask()), o.Text)
		}
	}
	return all
}

// serves looks for the whole text, however its punctuation is escaped.
func serves(lens, text string) bool {
	letters := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}
	lens = strings.ReplaceAll(lens, `\u003c`, "<")
	return strings.Contains(strings.Map(letters, lens), strings.Map(letters, text))
}

// entryOf returns the line that starts with an id, and the indented ones after it.
func entryOf(lens, id string) (entry string) {
	for line := range strings.Lines(lens) {
		switch {
		case entry == "" && strings.HasPrefix(line, workspace.ShortID(id)+" "), entry != "" && strings.HasPrefix(line, "  "):
			entry += line
		case entry != "":
			return entry
		}
	}
	return entry
}

func (o outcome) explain(miss string) {
	fmt.Fprintf(os.Stderr, "%s: %s %q\n  evidence: %q\n  label: %s\n  memo: %s, %s; caveats %q; gone %q\n",
		miss, o.Repo, o.Text, o.note.Evidence, o.Why, o.State, o.Reason, o.Caveats, o.Gone)
}
