package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/memo/memo/internal/spell"
	"github.com/memo/memo/workspace"
)

const maxDiffLines = 60

// showDiff prints a screenful of a unified diff. Of a longer one it prints the
// part where the evidence fails.
func showDiff(diff string, at *workspace.Position) {
	var lines []string
	for line := range strings.Lines(diff) {
		if !strings.HasPrefix(line, "diff --git ") && !strings.HasPrefix(line, "index ") {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	if len(lines) == 0 {
		return
	}
	say("")
	first := max(0, min(diffLineAt(lines, at)-maxDiffLines/6, len(lines)-maxDiffLines))
	last := min(first+maxDiffLines, len(lines))
	if first > 0 {
		say("… %s before", spell.Count(first, "line"))
	}
	for _, line := range lines[first:last] {
		fmt.Println(colorDiff(spell.Visible(line)))
	}
	if last < len(lines) {
		say("… %s after", spell.Count(len(lines)-last, "line"))
	}
}

// diffLineAt returns the index of the first line of a diff that is at or past a
// position of the new file, or 0.
func diffLineAt(lines []string, at *workspace.Position) int {
	inFile, number := false, 0
	for i, line := range lines {
		switch {
		case at == nil:
			return 0
		case strings.HasPrefix(line, "+++ "):
			inFile = strings.TrimSpace(line) == "+++ b/"+at.Path
		case strings.HasPrefix(line, "@@ "):
			_, span, _ := strings.Cut(line, "+")
			_, _ = fmt.Sscanf(span, "%d", &number)
		case inFile && number >= at.Line:
			return i
		case !strings.HasPrefix(line, "-"):
			number++
		}
	}
	return 0
}

func colorDiff(line string) string {
	color := map[string]string{"+": "32", "-": "31", "@": "36"}[line[:min(len(line), 1)]]
	if color == "" || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return line
	}
	return "\x1b[" + color + "m" + line + "\x1b[0m"
}
