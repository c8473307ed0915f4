package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/compress"
	"github.com/memo/memo/harness/meter"
	"github.com/memo/memo/harness/recall"
	"github.com/memo/memo/internal/home"
)

func compressCommand() *cli.Command {
	return &cli.Command{
		Name:     "compress",
		Category: harnessCategory,
		Usage:    "shorten a command's output, from stdin to stdout",
		Description: "   npm test 2>&1 | memo compress --command 'npm test'\n\n" +
			"Failures, warnings and unrecognised lines are kept. Output that is short, or that --command\n" +
			"shows to be a file, passes through unchanged. A pipe hides the command's exit status, unless\n" +
			"the shell has `set -o pipefail`.",
		Flags: []cli.Flag{
			stringFlag("command", "the `CMD` that printed it; it is not run"),
			&cli.IntFlag{Name: "exit-code", Usage: "its exit `STATUS`, which is shown unless it is 0", DefaultText: "unknown"},
		},
		Action: runCompress,
	}
}

func runCompress(c *cli.Context) error {
	if _, err := arguments(c); err != nil {
		return err
	}
	if isTerminal(os.Stdin) {
		return usagef(c, "pipe a command's output in, as in: npm test 2>&1 | memo compress --command 'npm test'")
	}
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	if status := c.Int("exit-code"); status != 0 {
		fmt.Printf("Failed with exit code %d\n", status)
	}
	output, id := string(input), recall.NewID()
	short, ok := compress.Shorten(c.String("command"), output, id)
	if ok {
		if err := keepOriginal(id, output); err != nil {
			warn("the output is left whole, since its original cannot be kept: %v", err)
			ok = false
		}
	}
	if !ok {
		_, err = os.Stdout.Write(input)
		return err
	}
	// The status is not known, so this credits the little that a failure would show.
	shown := meter.ShownOfFailure
	if len(output) > meter.ShownOfSuccess && c.Int("exit-code") == 0 {
		shown = meter.ShownOfOverrun
	}
	countForModel(c, meter.Tally{Outputs: 1, Before: meter.TokensIn(output, shown), After: meter.TokensIn(short, meter.ShownOfSuccess)})
	_, err = fmt.Println(short)
	return err
}

func keepOriginal(id, output string) error {
	dir, err := home.Dir(os.Getenv)
	if err != nil {
		return err
	}
	return recall.In(dir).Put(id, output)
}

// countForModel leaves out what a person reads in a terminal.
func countForModel(c *cli.Context, tally meter.Tally) {
	clone, err := client.Locate(client.Options{})
	if err != nil || !clone.Joined || isTerminal(os.Stdout) {
		return
	}
	model := meter.Ledgers(clone.Home()).Model(cmp.Or(os.Getenv("CLAUDE_CODE_SESSION_ID"), os.Getenv("CODEX_THREAD_ID")))
	if err := meter.BalanceOf(clone).Add(c.Context, model, tally); err != nil {
		warn("`memo stats` will miss this: %v", err)
	}
}
