package main

import (
	"bytes"
	"cmp"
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
			"Only lines that a known tool prints as routine are left out. Output passes through unchanged\n" +
			"if it is short, if it is over 4 MiB, or if --command runs any other program. A pipe hides the\n" +
			"command's exit status, unless the shell has `set -o pipefail`.",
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
	status := c.Int("exit-code")
	if status != 0 {
		fmt.Printf("Failed with exit code %d\n", status)
	}
	start, err := io.ReadAll(io.LimitReader(os.Stdin, harness.MaxOutput+1))
	output := harness.Output{Command: c.String("command"), Text: string(start), Failed: status != 0, ForModel: !isTerminal(os.Stdout)}
	if short, ok := harness.Compress(c.Context, clientOptions(c), output); ok {
		start = []byte(short + "\n")
	}
	_, copyErr := io.Copy(os.Stdout, io.MultiReader(bytes.NewReader(start), os.Stdin))
	return cmp.Or(err, copyErr)
}
