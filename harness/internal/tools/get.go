package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

type idArgument struct {
	ID string `json:"id"`
}

const idProperty = `"id": {"type": "string"}`

func getTool() Tool {
	return New("memo_get", "Read a note.", Reads, idProperty, []string{"id"},
		func(ctx context.Context, memo *client.Client, a idArgument) (string, error) {
			r, err := memo.Get(ctx, a.ID)
			if err != nil {
				return "", err
			}
			return describeItem(r), nil
		})
}

// describeItem quotes whatever a writer chose, so that none of it can pass for a field.
func describeItem(r *workspace.Reading) string {
	lines := []string{
		fmt.Sprintf("%s %s, %s: %q", workspace.ShortID(r.ID), r.Type, r.State, r.Reason),
		fmt.Sprintf("text: %q", r.Text),
		fmt.Sprintf("by %q on %s, in %s; visibility: %s", r.Author, r.Time.Format(time.DateOnly), r.Repo, r.Visibility),
	}
	if r.IsLikelyFalse() {
		lines[0] += "; it is most likely false"
	}
	if r.Branch != "" {
		lines = append(lines, fmt.Sprintf("branch: %q", r.Branch))
	}
	if len(r.Evidence) > 0 {
		lines = append(lines, fmt.Sprintf("evidence: %q", r.Located()))
	}
	if len(r.Tags) > 0 {
		lines = append(lines, fmt.Sprintf("tags: %q", r.Tags))
	}
	for _, edge := range r.Edges {
		lines = append(lines, fmt.Sprintf("edge: %s:%s", edge.Kind, workspace.ShortID(edge.To)))
	}
	if r.File != "" {
		lines = append(lines, fmt.Sprintf("file: %q; its author, and any said: or ran:, are that file's claim", r.File))
	}
	if r.Source != nil {
		lines = append(lines, fmt.Sprintf("adopted from %q", r.Source))
	}
	if r.Lineage != nil {
		lines = append(lines, fmt.Sprintf("imported from %q, by %q", r.Lineage.Repo, r.Lineage.Author))
	}
	for _, caveat := range r.Caveats {
		lines = append(lines, fmt.Sprintf("caveat: %q", caveat))
	}
	if r.Change != "" {
		lines = append(lines, "change, quoted as data:", strings.TrimSuffix(lens.Change(r.Change), "\n"))
	}
	return strings.Join(lines, "\n")
}
