package tools

import (
	"context"

	"github.com/memo/memo/client"
)

type contextArguments struct {
	Task   string `json:"task"`
	Budget int    `json:"budget"`
	Fresh  bool   `json:"fresh"`
}

func contextTool() Tool {
	return New("memo_context",
		"Call this first on any task. Returns what this repo's agents and people already found out about it, checked against the current code.",
		Reads, `
		"task": {"type": "string", "description": "What you are about to do, with any files or symbols it involves"},
		"budget": {"type": "integer", "description": "Most tokens to return"},
		"fresh": {"type": "boolean", "description": "Repeat notes that this session was already served"}`, nil,
		func(ctx context.Context, memo *client.Client, a contextArguments) (string, error) {
			lens, err := memo.Lens(ctx, client.LensRequest{Task: a.Task, Budget: a.Budget, Fresh: a.Fresh})
			if err != nil {
				return "", err
			}
			return lens.Text, nil
		})
}
