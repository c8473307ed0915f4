package main

import (
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/memo/memo/harness"
)

func compressCommand() *cli.Command {
	return &cli.Command{
		Name:  "compress",
		Usage: "shorten a command's output, from stdin to stdout",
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
	output := harness.Output{Command: c.String("command"), Text: string(input), Failed: c.Int("exit-code") != 0, ForModel: !isTerminal(os.Stdout)}
	if short, ok := harness.Compress(c.Context, clientOptions(c), output); ok {
		input = []byte(short + "\n")
	}
	_, err = os.Stdout.Write(input)
	return err
}
