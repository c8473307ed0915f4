package capture

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

const (
	maxOfAKind = 5 // notes from one flush; the latest are kept

	stoppedTag  = "stopped"
	keptStopped = 2 // sessions whose last state is kept
)

// flushTranscript writes the notes in the transcript's new lines.
func (s *session) flushTranscript(ctx context.Context) error {
	if s.about.Transcript == "" {
		return nil
	}
	f := &finder{session: s, pending: &s.state.Pending, calls: map[string]call{}}
	next, err := s.dialect.Turns(s.about.Transcript, s.state.Transcript, math.MaxInt64, f.follow)
	if err != nil {
		return err
	}
	if s.settings.On(settings.Flush) {
		rules, err := s.rules(ctx, latest(f.stated))
		if err != nil {
			return err
		}
		if _, err := s.write(ctx, append(rules, latest(f.found)...)); err != nil {
			return err
		}
		if f.progressed && len(f.Edits) > 0 {
			if err := f.noteWhereWorkStopped(ctx); err != nil {
				return err
			}
		}
	} else {
		s.state.Pending, s.state.Modelled = pending{}, next // switching it on later reads nothing old
	}
	s.state.Transcript = next
	return s.save()
}

func latest[T any](list []T) []T { return list[max(len(list)-maxOfAKind, 0):] }

func (s *session) rules(ctx context.Context, stated []dialect.Turn) (notes []client.Note, err error) {
	for _, t := range stated {
		if known, err := s.isKnown(ctx, t.Text); err != nil {
			return nil, err
		} else if known {
			continue
		}
		// Record it for said: evidence, in case the prompt's hook did not run.
		if s.settings.On(settings.Record) && (t.Time.IsZero() || time.Since(t.Time) < 24*time.Hour) {
			if err := s.clone.RecordPrompt(t.Text); err != nil {
				return nil, err
			}
		}
		notes = append(notes, client.Note{Type: ruleType(t.Text), Text: t.Text, Evidence: []string{fmt.Sprintf(`said:"%s"`, strings.ReplaceAll(t.Text, `"`, ""))}})
	}
	return notes, nil
}

// isKnown reports whether an item says this already. What memo served must not
// come back as new.
func (s *session) isKnown(ctx context.Context, text string) (bool, error) {
	const compared = 5
	similar, err := s.memo.Similar(ctx, text, compared)
	return slices.ContainsFunc(similar, func(r workspace.Item) bool {
		echoed := strings.Contains(strings.ToLower(text), strings.ToLower(strings.TrimRight(r.Text, ". "))) && len(r.Text) > len(text)/3
		return r.Type != workspace.Summary && r.Type != workspace.Observation && (echoed || verify.Compare(text, r.Text) == workspace.NearDuplicate)
	}), err
}

// noteWhereWorkStopped writes a summary of the session, in place of its earlier one.
func (f *finder) noteWhereWorkStopped(ctx context.Context) error {
	places := f.places(f.Edits)
	note := client.Note{Type: workspace.Summary, Tags: []string{stoppedTag}, Evidence: places}
	// Only files that could be evidence are named.
	named, err := f.memo.Vet(ctx, slices.Compact(each(places, fileOf)))
	if err != nil || len(named) == 0 {
		return err
	}
	note.Text = fmt.Sprintf("Where work stopped. The user had asked: %q Edited %s.", f.Asked, listNames(named, maxEvidence))
	failing := slices.DeleteFunc(journal.Sum(f.events).Commands, func(e journal.Event) bool { return !e.Failed() })
	if len(failing) > 0 && f.settings.On(settings.Observe) {
		// Derived from the command's observation, so that deleting that deletes this.
		observed, err := f.write(ctx, []client.Note{commandObservation(failing[len(failing)-1])})
		if err != nil {
			return err
		}
		note.Text += " " + observed[0].Text + "."
		note.Edges = []workspace.Edge{{Kind: workspace.DerivedFrom, To: observed[0].ID}}
	}
	if last, err := f.withoutKnown(ctx, f.Said); err != nil {
		return err
	} else if last != "" {
		note.Text += fmt.Sprintf(" The agent's last words: %q", last)
	}
	written, err := f.write(ctx, []client.Note{note})
	if err != nil || len(written) == 0 {
		return err
	}
	return f.dropOlderStops(ctx, &written[0].Reading)
}

func (s *session) withoutKnown(ctx context.Context, text string) (string, error) {
	var kept []string
	for _, sentence := range sentences(text) {
		if known, err := s.isKnown(ctx, sentence); err != nil {
			return "", err
		} else if !known {
			kept = append(kept, sentence)
		}
	}
	return strings.Join(kept, " "), nil
}

func (s *session) dropOlderStops(ctx context.Context, newest *workspace.Reading) error {
	all, err := s.private(ctx, workspace.Summary, workspace.Filter{Tags: []string{stoppedTag}, Repo: newest.Repo})
	others := 0
	for i := 0; err == nil && i < len(all); i++ {
		if all[i].ID == newest.ID || !slices.Contains(all[i].Tags, workspace.CapturedTag) {
			continue
		}
		if all[i].Session != s.about.ID {
			others++
		}
		if all[i].Session == s.about.ID || others >= keptStopped {
			_, err = s.memo.Delete(ctx, all[i].ID)
		}
	}
	return err
}
