// Command capture plays labelled sessions through memo's hooks, and measures what the
// next session is given. testdata/README.md describes the files.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/internal/tokens"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/handover"
)

var (
	only    = flag.String("only", "*/*", "play the sessions that match this `pattern` of SET/NAME")
	verbose = flag.Bool("v", false, "list each miss, and the notes of its session")
)

// A ratio counts the cases that went one way.
type ratio struct{ part, whole int }

func (r *ratio) count(yes bool) bool {
	if r.whole++; yes {
		r.part++
	}
	return yes
}

func (r ratio) String() string {
	return fmt.Sprintf("%s (%d%%)", report.OutOf(r.part, r.whole), 100*r.part/max(r.whole, 1))
}

// A score is that of one set of sessions.
type score struct {
	asked                             []string // the prompts of the files so far
	sessions, tokens                  int
	reached, byPrompt, worth          ratio
	rules, falseRules, strayed, stale ratio
	unrelated                         ratio
}

func main() { setup.Main(run) }

func run() {
	setup.Ready()
	var sets []string
	scores := map[string]*score{}
	files := must.Get(filepath.Glob(filepath.Join("bench", "capture", "testdata", *only+".txtar")))
	must.Hold(len(files) > 0, "no session matches %s; run this from the repo's root", *only)
	for _, file := range setup.Size(files, files[:1]) {
		set := filepath.Base(filepath.Dir(file))
		if scores[set] == nil {
			sets, scores[set] = append(sets, set), &score{}
		}
		err := must.Try(func() { scores[set].measure(file) })
		must.Hold(err == nil, "%s: %v", file, err)
	}
	row := func(name string, cell func(*score) any) []any {
		cells := []any{name}
		for _, set := range sets {
			cells = append(cells, cell(scores[set]))
		}
		return cells
	}
	header := []any{""}
	for _, set := range sets {
		header = append(header, set)
	}
	report.Table(header...)
	report.Row(row("Session files", func(s *score) any { return s.sessions })...)
	report.Row(row("Conclusions that reach the next session", func(s *score) any { return s.reached.String() })...)
	report.Row(row("The same, with no lens at the start", func(s *score) any { return s.byPrompt.String() })...)
	report.Row(row("Notes worth keeping", func(s *score) any { return s.worth.String() })...)
	report.Row(row("Rules kept", func(s *score) any { return s.rules.String() })...)
	report.Row(row("Texts wrongly kept as rules", func(s *score) any { return s.falseRules.String() })...)
	report.Row(row("One repo's rules served in another", func(s *score) any { return s.strayed.String() })...)
	report.Row(row("Prompts given what is over", func(s *score) any { return s.stale.String() })...)
	report.Row(row("Another file's prompts that get a note", func(s *score) any { return s.unrelated.String() })...)
	report.Row(row("Tokens given, for each conclusion", func(s *score) any { return s.tokens / max(s.reached.whole, 1) })...)
}

// A trial is one file, once its sessions have been played.
type trial struct {
	*score
	box    *sandbox.Box
	misses []string
}

func (s *score) measure(file string) {
	t := &trial{score: s, box: sandbox.New("")}
	defer t.box.Remove()
	parts := map[string][]step{}
	for _, part := range must.Get(txtar.ParseFile(file)).Files {
		if path, ok := strings.CutPrefix(part.Name, "repo/"); ok {
			t.box.Write(path, string(part.Data))
		} else {
			parts[part.Name] = steps(part.Data)
		}
	}
	join(t.box)
	play(t.box, parts["session"])
	s.sessions++

	var notes []workspace.Reading
	t.box.Decode(&notes, "list")
	t.judgeNotes(notes, parts["labels"])
	t.judgeRules(notes, parts["labels"])
	t.judgePrompts(parts["labels"])
	if *verbose && len(t.misses) > 0 {
		fmt.Fprintf(os.Stderr, "\n%s\n  %s\n", file, strings.Join(t.misses, "\n  "))
		for _, n := range notes {
			fmt.Fprintf(os.Stderr, "    %s %s %q %v\n", n.State, n.Type, n.Text, n.Evidence)
		}
	}
}

func join(box *sandbox.Box) {
	box.Git("add", "-A")
	box.Git("commit", "-q", "--allow-empty", "-m", "Start")
	box.Memo("init", "--local", "--harness", "claude")
	box.Git("add", "-A")
	box.Git("commit", "-q", "--allow-empty", "-m", "Add memo")
}

func (t *trial) expect(ok bool, format string, args ...any) {
	if !ok {
		t.misses = append(t.misses, fmt.Sprintf(format, args...))
	}
}

func isLive(n workspace.Reading) bool {
	return n.State != workspace.Superseded && n.State != workspace.Done
}

func (t *trial) judgeNotes(notes []workspace.Reading, labels []step) {
	worthy := phrases(labels, "conclusion", "rule", "worth")
	for _, n := range notes {
		t.expect(!isLive(n) || t.worth.count(len(found(n.Text, worthy)) > 0), "not worth keeping: %.80q", n.Text)
	}
}

func (t *trial) judgeRules(notes []workspace.Reading, labels []step) {
	var standing string
	for _, n := range notes {
		if isLive(n) && slices.Contains([]workspace.Type{workspace.Preference, workspace.Convention, workspace.Decision}, n.Type) {
			standing += n.Text + "\n"
		}
	}
	for _, phrase := range phrases(labels, "norule") {
		t.expect(!t.falseRules.count(has(standing, phrase)), "kept as a rule: %q", phrase)
	}
	if len(phrases(labels, "rule")) == 0 {
		return
	}
	other := *t.box
	other.Repo = filepath.Join(other.Dir, "other")
	other.Write("README.md", "Another repo.\n")
	other.Git("init", "-q")
	join(&other)
	_, here := start(t.box)
	_, there := start(&other)
	for _, label := range labels {
		for _, phrase := range phrases([]step{label}, "rule") {
			everywhere := label.argument == "everywhere"
			t.expect(t.rules.count(has(standing, phrase) && has(here, phrase) && (!everywhere || has(there, phrase))), "not kept as a rule: %q", phrase)
			t.expect(everywhere || !t.strayed.count(has(there, phrase)), "served in another repo: %q", phrase)
		}
	}
}

func (t *trial) judgePrompts(labels []step) {
	noLens := *t.box
	noLens.Env = append(slices.Clip(noLens.Env), "MEMO_HOOKS_OFF=lens")
	const others = 3
	for _, prompt := range t.asked[max(len(t.asked)-others, 0):] {
		t.expect(!t.unrelated.count(strings.Contains(ask(&noLens, prompt), "Notes from memo")), "the unrelated %q got a note", prompt)
	}
	for _, label := range labels {
		switch wanted := phrases([]step{label}, label.verb); label.verb {
		case "conclusion":
			if subject, resumes := handover.Request(label.argument); !resumes || len(subject) > 0 {
				t.asked = append(t.asked, label.argument)
			}
			given := ask(t.box, label.argument)
			t.tokens += tokens.Estimate(given)
			t.expect(t.reached.count(len(found(given, wanted)) == len(wanted)), "%q got %q of %q", label.argument, found(given, wanted), wanted)
			t.expect(t.byPrompt.count(len(found(ask(&noLens, label.argument), wanted)) == len(wanted)), "with no lens, %q missed", label.argument)
		case "absent":
			given := found(ask(t.box, label.argument), wanted)
			t.expect(!t.stale.count(len(given) > 0), "%q was given %q", label.argument, given)
		}
	}
}

// ask returns all that a new session is given up to its first prompt.
func ask(box *sandbox.Box, prompt string) string {
	s, lens := start(box)
	return lens + "\n" + s.hook("UserPromptSubmit", object{"prompt": prompt})
}

func phrases(labels []step, verbs ...string) (all []string) {
	for _, label := range labels {
		for line := range strings.Lines(label.body) {
			if phrase := strings.TrimSpace(line); phrase != "" && slices.Contains(verbs, label.verb) {
				all = append(all, phrase)
			}
		}
	}
	return all
}

func found(text string, phrases []string) []string {
	return slices.DeleteFunc(slices.Clone(phrases), func(phrase string) bool { return !has(text, phrase) })
}

// has ignores case, Markdown's marks and a lens's escapes.
func has(text, phrase string) bool {
	plain := strings.NewReplacer(`\n`, " ", `\u003c`, "<", `\`, "", "`", "", "*", "", "’", "'")
	fold := func(s string) string { return strings.Join(strings.Fields(strings.ToLower(plain.Replace(s))), " ") }
	return strings.Contains(fold(text), fold(phrase))
}
