package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

type noteArguments struct {
	Text       string   `json:"text"`
	Type       string   `json:"type"`
	Evidence   []string `json:"evidence"`
	Tags       []string `json:"tags"`
	Private    bool     `json:"private"`
	Supersedes []string `json:"supersedes"`
}

// Note returns memo_note, which tells written of each note that reaches the gate.
func Note(written func(*client.Written)) Tool {
	return New("memo_note",
		"Save one lasting finding. Evidence verifies it.",
		Writes, `
		"text": {"type": "string"},
		"type": {"type": "string", "enum": ["fact", "decision", "convention", "gotcha", "fix", "dead_end", "task", "preference"]},
		"evidence": {"type": "array", "items": {"type": "string"}, "description":
			"path#Symbol (best), file.json#key, path[:1-9], path:\"text\", calls:a#f->b#g, imports:a->b, item:ID, ran:CMD, said:\"quote\", commit:ID, URL"},
		"tags": {"type": "array", "items": {"type": "string"}},
		"private": {"type": "boolean"},
		"supersedes": {"type": "string"}`, []string{"text"},
		func(ctx context.Context, memo *client.Client, a noteArguments) (string, error) {
			return runNote(ctx, memo, a, written)
		})
}

func runNote(ctx context.Context, memo *client.Client, a noteArguments, written func(*client.Written)) (_ string, err error) {
	note := client.Note{Text: a.Text, Evidence: a.Evidence, Tags: a.Tags}
	if a.Type != "" {
		if note.Type, err = workspace.ParseType(a.Type); err != nil {
			return "", err
		}
	}
	if a.Private {
		note.Visibility = workspace.Private
	}
	for _, id := range a.Supersedes {
		note.Edges = append(note.Edges, workspace.Edge{Kind: workspace.Supersedes, To: id})
	}
	w, err := memo.Note(ctx, note)
	if err != nil {
		return "", err
	}
	if written(w); w.State == workspace.Rejected {
		return "", fmt.Errorf("rejected: %s\nCall memo_note again with the evidence corrected", strings.Join(append([]string{w.Reason}, w.Warnings...), "\n"))
	}
	return describeWritten(w), nil
}

func describeState(r *workspace.Reading) string {
	return fmt.Sprintf("%s %s: %s", workspace.ShortID(r.ID), r.State, lens.Reason(r))
}

func describeWritten(w *client.Written) string {
	lines := []string{describeState(&w.Reading)}
	if w.Duplicate {
		lines = append(lines, "This text was already that note; no second one was made.")
	}
	for _, warning := range w.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	suggested := strings.ReplaceAll(fmt.Sprintf("%q", w.Suggested), `" "`, `", "`)
	switch {
	case len(w.Suggested) > 0 && w.State == workspace.Pending:
		lines = append(lines, "To verify it, call memo_update with evidence "+suggested+".")
	case w.State == workspace.Pending:
		lines = append(lines, "It is served last, as unverified, until memo_update gives it evidence.")
	case len(w.Suggested) > 0:
		lines = append(lines, "Narrower evidence would outlast unrelated edits: call memo_update with evidence "+suggested+".")
	}
	for _, similar := range w.Similar {
		how := "is nearly the same as"
		if similar.Likeness == workspace.Contradiction {
			how = "may contradict"
		}
		lines = append(lines, fmt.Sprintf(`It %s %s: %q. Both stay; to replace that one, call memo_update on yours with edges ["supersedes:%[2]s"].`,
			how, workspace.ShortID(similar.ID), similar.Text))
	}
	return strings.Join(lines, "\n")
}
