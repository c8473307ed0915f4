package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/capture"
	"github.com/memo/memo/workspace"
)

type updateArguments struct {
	ID       string     `json:"id"`
	Text     *string    `json:"text"`
	Evidence *[]string  `json:"evidence"`
	Edges    []edgeEdit `json:"edges"`
	Repin    bool       `json:"repin"`
	Undo     bool       `json:"undo_repin"`
	Confirm  bool       `json:"confirm"`
	Dispute  *string    `json:"dispute"`
	Done     *bool      `json:"done"`
}

// edgeEdit is "KIND:ID", or an edge as items show it.
type edgeEdit string

func (e *edgeEdit) UnmarshalJSON(data []byte) error {
	var edge workspace.Edge
	if json.Unmarshal(data, &edge) == nil {
		*e = edgeEdit(string(edge.Kind) + ":" + edge.To)
		return nil
	}
	return json.Unmarshal(data, (*string)(e))
}

func updateTool() Tool {
	return New("memo_update",
		"Correct or finish a note, or repin it if still true.",
		Writes, idProperty+`,
		"text": {"type": "string"},
		"evidence": {"type": "array", "items": {"type": "string"}},
		"edges": {"type": "array", "items": {"type": "string"}, "description": "Like supersedes:ID"},
		"repin": {"type": "boolean"},
		"undo_repin": {"type": "boolean"},
		"confirm": {"type": "boolean"},
		"dispute": {"type": "string", "description": "Why"},
		"done": {"type": "boolean"}`, []string{"id"},
		runUpdate)
}

func runUpdate(ctx context.Context, memo *client.Client, a updateArguments) (string, error) {
	change := client.Change{Text: a.Text, Evidence: a.Evidence, Repin: a.Repin, UndoRepin: a.Undo, Dispute: a.Dispute, Done: a.Done}
	if a.Confirm {
		change.Confirm = &a.Confirm
	}
	for _, edit := range a.Edges {
		spelling, remove := strings.CutPrefix(string(edit), "-")
		edge, err := workspace.ParseEdge(spelling)
		if err != nil {
			return "", err
		}
		if remove {
			change.RemoveEdges = append(change.RemoveEdges, edge)
		} else {
			change.AddEdges = append(change.AddEdges, edge)
		}
	}
	if reflect.ValueOf(change).IsZero() {
		return "", errors.New("say what to change: text, evidence, edges, repin, confirm, dispute or done")
	}
	r, err := memo.Update(ctx, a.ID, change)
	if err != nil {
		return "", err
	}
	if id := strings.ToLower(strings.Trim(a.ID, "[] ")); !strings.HasPrefix(r.ID, id) {
		return fmt.Sprintf("%s\nThis is a new note of yours, written to supersede your teammate's %s.", describeState(r), workspace.ShortID(id)), nil
	}
	return describeState(r), nil
}

func deleteTool() Tool {
	return New("memo_delete", "Delete your note.",
		Destroys, idProperty, []string{"id"},
		func(ctx context.Context, memo *client.Client, a idArgument) (string, error) {
			r, err := capture.Delete(ctx, memo, a.ID)
			if err != nil {
				return "", err
			}
			return workspace.ShortID(r.ID) + " deleted", nil
		})
}
