package capture

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/recall"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/handover"
)

const (
	perSummary     = 25 // observations; their lines fit an item's text
	summaryLine    = 110
	summaryLife    = 90 * 24 * time.Hour
	expiredPerPass = 100
)

// Condensed says what a pass did.
type Condensed struct {
	Observations int      `json:"observations"` // that were folded
	Summaries    []string `json:"summaries"`    // the ids of what they were folded into
}

// Condense folds every observation that is not yet in a summary, and deletes what has expired.
func Condense(ctx context.Context, memo *client.Client, getenv func(string) string) (done Condensed, err error) {
	err = locked(ctx, memo, getenv, func(r *run) error {
		if done, err = r.condense(ctx, 1); err != nil {
			return err
		}
		return r.expire(ctx)
	})
	return done, err
}

func (s *session) condenseIfDue(ctx context.Context) error {
	profile, err := s.memo.Profile()
	if err != nil || !s.settings.On(settings.Condense) {
		return err
	}
	every := 10
	switch {
	case profile.Total <= 5000: // opus-pro and local
		every = 3
	case profile.Total >= 16000:
		every = 20
	}
	_, err = s.condense(ctx, cmp.Or(s.settings.CondenseEvery, every))
	return err
}

// condense folds the observations into summaries, if there are at least so many. It
// marks them done only afterwards, and a summary's edges show which it already has.
func (r *run) condense(ctx context.Context, least int) (Condensed, error) {
	done := Condensed{Summaries: []string{}}
	open, err := r.private(ctx, workspace.Observation, workspace.Filter{})
	open = slices.DeleteFunc(open, func(it workspace.Reading) bool { return it.Done || it.State == workspace.Rejected })
	if err != nil || len(open) < least {
		return done, err
	}
	summaries, err := r.private(ctx, workspace.Summary, workspace.Filter{Tags: []string{workspace.CapturedTag}})
	if err != nil {
		return done, err
	}
	summaries = slices.DeleteFunc(summaries, func(it workspace.Reading) bool { return handover.Is(&it.Item) })
	slices.Reverse(open)
	unfolded := slices.DeleteFunc(slices.Clone(open), func(it workspace.Reading) bool { return len(derivedFrom(summaries, it.ID)) > 0 })
	written, err := r.memo.NoteAll(ctx, fold(unfolded))
	done.Observations, done.Summaries = len(unfolded), append(done.Summaries, each(written, func(w client.Written) string { return w.ID })...)
	for i := 0; err == nil && i < len(open); i++ {
		_, err = r.memo.Update(ctx, open[i].ID, client.Change{Done: new(true)})
	}
	return done, err
}

func derivedFrom(summaries []workspace.Reading, id string) (found []string) {
	for i := range summaries {
		if slices.Contains(summaries[i].Edges, workspace.Edge{Kind: workspace.DerivedFrom, To: id}) {
			found = append(found, summaries[i].ID)
		}
	}
	return found
}

// fold makes summaries of each session's observations. They have no evidence, so a
// lens serves one only if it matches the task.
func fold(observations []workspace.Reading) (notes []client.Note) {
	for len(observations) > 0 {
		first := observations[0]
		note := client.Note{Type: workspace.Summary, Visibility: workspace.Private, Tags: []string{workspace.CapturedTag}, Session: first.Session, Time: first.Time}
		note.Text = fmt.Sprintf("A session on %s:", first.Time.UTC().Format(time.DateOnly))
		observations = slices.DeleteFunc(slices.Clone(observations), func(it workspace.Reading) bool {
			if it.Session != first.Session || len(note.Edges) == perSummary {
				return false
			}
			note.Text += "\n" + clip(strings.ReplaceAll(it.Text, "\n", ". "), summaryLine)
			note.Edges = append(note.Edges, workspace.Edge{Kind: workspace.DerivedFrom, To: it.ID})
			return true
		})
		notes = append(notes, note)
	}
	return notes
}

// expire deletes old observations and summaries, journals and outputs.
func (r *run) expire(ctx context.Context) error {
	recall.In(r.clone.Home()).Sweep()
	journal.Sweep(r.clone.StateDir)
	old, err := r.private(ctx, workspace.Observation, workspace.Filter{Until: time.Now().AddDate(0, 0, -r.settings.ObservationDays)})
	if err != nil {
		return err
	}
	summaries, err := r.private(ctx, workspace.Summary, workspace.Filter{Tags: []string{workspace.CapturedTag}})
	for _, it := range old[:min(len(old), expiredPerPass)] {
		// Deleting an item purges what was derived from it, and a summary is to outlive these.
		for _, id := range derivedFrom(summaries, it.ID) {
			if err == nil {
				_, err = r.memo.Update(ctx, id, client.Change{RemoveEdges: []workspace.Edge{{Kind: workspace.DerivedFrom, To: it.ID}}})
			}
		}
		if err == nil {
			_, err = r.memo.Delete(ctx, it.ID)
		}
	}
	for _, it := range summaries {
		if err == nil && time.Since(it.Time) > max(summaryLife, time.Duration(r.settings.ObservationDays)*24*time.Hour) {
			_, err = r.memo.Delete(ctx, it.ID)
		}
	}
	return err
}
