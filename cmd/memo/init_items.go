package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/textfmt"
)

// offerItems uploads the notes left on the embedded gateway only on the user's word.
func offerItems(c *cli.Context, memo *client.Client, left int) (err error) {
	bring := c.Bool("copy-items")
	if !bring && left > 0 {
		tell("This repo has %s on this machine's embedded gateway. If you bring them, private ones stay private.", textfmt.Count(left, "note"))
		if canPrompt() {
			bring, err = askYes(c.Context, fmt.Sprintf("Bring them to %s?", memo.Gateway()), true)
		}
		if !bring {
			tell("To bring them along, at any time:\n  memo init --copy-items")
		}
	}
	if !bring {
		return err
	}
	brought, err := memo.BringItems(c.Context)
	switch {
	case err != nil:
		return fmt.Errorf("no notes were brought: %w", err)
	case brought.Items+brought.Skipped == 0:
		tell("This repo has no notes on the embedded gateway to bring.")
	default:
		tell("Brought along %s", describeImported(brought))
	}
	return nil
}
