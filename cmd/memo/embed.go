package main

import (
	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/detach"
)

func embedCommand() *cli.Command {
	return &cli.Command{
		Name:        "embed",
		Category:    itemsCategory,
		Usage:       "make the vectors that semantic search on this machine still lacks",
		Description: "Other commands start this in the background. Run it to see why it fails.",
		Action: func(c *cli.Context) error {
			if _, err := arguments(c); err != nil {
				return err
			}
			memo, err := client.Connect(c.Context, clientOptions(c))
			if err != nil {
				return err
			}
			defer func() { _ = memo.Close() }()
			return memo.Drain(c.Context)
		},
	}
}

// embedLater leaves queued work to a worker. If none starts, the next command
// tries again.
func embedLater(c *cli.Context, memo *client.Client) {
	if memo.HasBacklog(c.Context) {
		_ = detach.Self("embed")
	}
}
