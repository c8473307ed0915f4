package tools

import (
	"context"

	"github.com/memo/memo/client"
)

type retrieveArguments struct {
	Query  string `json:"query"`
	Budget int    `json:"budget"`
}

func retrieveTool() Tool {
	return New("memo_retrieve",
		"Find code in one call, instead of grepping and reading: symbols with signature, body, callers, callees and notes.",
		Reads, `
		"query": {"type": "string", "description": "A name, path#name, a path, a phrase, 'what does a change to X affect' or 'how does A reach B'"},
		"budget": {"type": "integer", "description": "Most tokens to return (2000)"}`, []string{"query"},
		func(ctx context.Context, memo *client.Client, a retrieveArguments) (string, error) {
			result, err := memo.Retrieve(ctx, a.Query, a.Budget)
			if err != nil {
				return "", err
			}
			return result.Text, nil
		})
}
