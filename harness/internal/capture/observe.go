package capture

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

const (
	maxNames = 12

	commandTag = "command:" // and a hash of it
	outputTag  = "output:"  // and the id to recall it by
)

// observe writes an observation for each edited file and each command in the journal's new events.
func (s *session) observe(ctx context.Context) error {
	fresh := slices.DeleteFunc(slices.Clone(s.events), func(e journal.Event) bool { return e.End <= s.state.Journal })
	if len(fresh) == 0 {
		return nil
	}
	if s.settings.On(settings.Observe) {
		work := journal.Sum(fresh)
		notes := slices.Concat(each(work.Edits, editObservation), each(work.Commands, commandObservation))
		if _, err := s.write(ctx, notes); err != nil {
			return err
		}
	}
	s.state.Journal = fresh[len(fresh)-1].End
	return s.save()
}

func each[T, U any](list []T, convert func(T) U) (converted []U) {
	for _, element := range list {
		converted = append(converted, convert(element))
	}
	return converted
}

// An observation's text is a title, and a line for each fact. Its tags are its
// concepts, and its evidence its files.
func observation(title string, facts, concepts, evidence []string) client.Note {
	return client.Note{Type: workspace.Observation, Text: strings.Join(append([]string{title}, facts...), "\n"), Tags: concepts, Evidence: evidence}
}

// concept is what a file is about, going by its name.
func concept(file string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(path.Base(file), "."), ".")
	if dir := path.Dir(file); dir != "." && slices.Contains([]string{"index", "main", "mod", "__init__"}, name) {
		name = path.Base(dir)
	}
	return clip(strings.ToLower(name), 40)
}

func editObservation(e journal.Event) client.Note {
	var facts []string
	if len(e.Changed) > 0 {
		facts = append(facts, "Changed "+listNames(e.Changed, maxNames))
	}
	if len(e.Removed) > 0 {
		facts = append(facts, "Removed "+listNames(e.Removed, maxNames))
	}
	return observation("Edited "+e.Path, facts, []string{"edit", concept(e.Path)}, anchors(e.Path, e.Changed))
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

func evidenceFor(file, symbol string) string {
	var e workspace.Evidence
	e.Ref.Path, e.Ref.Name = file, symbol
	return e.String()
}

func commandObservation(e journal.Event) client.Note {
	program, _, _ := strings.Cut(e.Command, " ")
	note := observation(e.Outcome(), nil, []string{"command", concept(program), commandTag + home.Name(e.Command)}, nil)
	if e.Status != nil && *e.Status == 0 {
		note.Evidence = []string{"ran:" + e.Command}
	}
	if e.Output != "" {
		note.Tags = append(note.Tags, outputTag+e.Output)
	}
	return note
}

// clip redacts before it cuts, since half a secret is not recognised.
func clip(text string, runes int) string {
	return textfmt.Clip(textfmt.OneLine(workspace.CleanText(text)), runes)
}

// listNames lists up to limit names, and counts the rest.
func listNames(names []string, limit int) string {
	text := strings.Join(each(names[:min(len(names), limit)], func(name string) string { return clip(name, 160) }), ", ")
	if len(names) > limit {
		text += fmt.Sprintf(" and %d more", len(names)-limit)
	}
	return text
}
