package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/memo/memo/internal/textfmt"
)

// showDiff prints a diff, if there is one, after a gap. It is indented, so that no line
// of code can pass for a note or a field.
func showDiff(gap, diff string) {
	for line := range strings.Lines(diff) {
		fmt.Println(gap + "    " + colorDiff(textfmt.Visible(strings.TrimSuffix(line, "\n"))))
		gap = ""
	}
}

func colorDiff(line string) string {
	color := map[string]string{"+": "32", "-": "31", "@": "36"}[line[:min(len(line), 1)]]
	if color == "" || !isTerminal(os.Stdout) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return line
	}
	return "\x1b[" + color + "m" + line + "\x1b[0m"
}
