package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/internal/spell"
)

func syncCommand() *cli.Command {
	return &cli.Command{
		Name:  "sync",
		Usage: "upload HEAD's code graph, and report which notes hold on the default branch",
		Description: "Only files that the gateway has not seen are parsed. It receives names, signatures, doc\n" +
			"lines, positions and hashes, and never a function's body.",
		Flags:  []cli.Flag{boolFlag("quiet", "print only errors"), jsonFlag()},
		Action: runSync,
	}
}

func runSync(c *cli.Context) error {
	if c.Bool("quiet") && isDoctorProbe() {
		return nil
	}
	return withClient(c, func(memo *client.Client) error {
		if c.Bool("quiet") {
			_, err := memo.Sync(c.Context, nil)
			return err
		}
		synced, err := syncWithProgress(c.Context, memo)
		if err != nil {
			return err
		}
		return report(c, synced, func() { showSynced(say, synced) })
	})
}

func syncWithProgress(ctx context.Context, memo *client.Client) (*client.Synced, error) {
	if !isTerminal(os.Stderr) {
		return memo.Sync(ctx, nil)
	}
	const clearLine, interval = "\r\x1b[K", 80 * time.Millisecond
	var drawn time.Time
	defer fmt.Fprint(os.Stderr, clearLine)
	return memo.Sync(ctx, func(parsed, total int) {
		if time.Since(drawn) >= interval {
			drawn = time.Now()
			fmt.Fprintf(os.Stderr, "%sParsing %s: %d%%", clearLine, spell.Count(total, "file"), 100*parsed/total)
		}
	})
}

func showSynced(show printer, synced *client.Synced) {
	if synced.Commit == "" {
		show("There is no commit to index yet; uncommitted files count all the same.")
		return
	}
	work := "parsed " + spell.Count(synced.Parsed, "file")
	if synced.Unchanged {
		work = "already synced"
	}
	show("Graph at %s: %s, %s (%s).", spell.Commit(synced.Commit), spell.Count(synced.Files, "file"), spell.Count(synced.Symbols, "symbol"), work)
	if synced.Unchanged {
		return
	}
	if synced.Damaged > 0 {
		show("  indexed as far as the syntax allows: %s", spell.Count(synced.Damaged, "file"))
	}
	if synced.Vendored > 0 {
		show("  left out as vendored or minified: %s", spell.Count(synced.Vendored, "file"))
	}
	if synced.Unfetched > 0 {
		show("  not fetched by this partial clone: %s", spell.Count(synced.Unfetched, "file"))
	}
	const named = 10
	for _, file := range synced.SkippedFiles[:min(len(synced.SkippedFiles), named)] {
		show("  skipped %s: %s", file.Path, file.Reason)
	}
	if synced.Skipped > named {
		show("  skipped %s in all; `memo sync --json` names more", spell.Count(synced.Skipped, "file"))
	}
}
