package tools

import (
	"context"
	"strings"
	"time"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace/lens"
)

type searchArguments struct {
	Query string `json:"query"`
	Limit int    `json:"limit"`
}

func searchTool() Tool {
	return New("memo_search", "Search the notes by their words, in any state.", Reads, `
		"query": {"type": "string"},
		"limit": {"type": "integer"}`, []string{"query"},
		func(ctx context.Context, memo *client.Client, a searchArguments) (string, error) {
			found, err := memo.Search(ctx, a.Query, client.Selection{Limit: max(a.Limit, 0), Brief: true})
			if err != nil {
				return "", err
			}
			if len(found) == 0 {
				return "No note matches. Try other words, or memo_retrieve for code.", nil
			}
			entries := make([]string, len(found))
			for i := range found {
				entries[i] = lens.Entry(&found[i], time.Now())
			}
			return strings.Join(entries, "\n"), nil
		})
}
