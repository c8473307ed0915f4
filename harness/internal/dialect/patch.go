package dialect

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// maxPatchedFile bounds the file that is read to undo a diff.
const maxPatchedFile = 1 << 20

// parsePatch reads the format of apply_patch, a tool of OpenAI's models.
func parsePatch(patch string) (edits []Edit) {
	for line := range strings.Lines(patch) {
		action, file, _ := strings.Cut(strings.TrimRight(line, " \r\n"), ": ")
		if slices.Contains([]string{"*** Update File", "*** Add File", "*** Delete File", "*** Move to"}, strings.TrimSpace(action)) {
			edits = append(edits, Edit{File: file})
		} else if len(edits) > 0 {
			edits[len(edits)-1].addDiffLine(line)
		}
	}
	return edits
}

func (e *Edit) addDiffLine(line string) {
	switch line[0] {
	case '-':
		e.Old += line[1:]
	case '+':
		e.New += line[1:]
	}
}

// unpatchFile returns what a file held before a unified diff, or nil if the file is
// not as the diff left it.
func unpatchFile(path, diff string) *string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxPatchedFile {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return unpatch(string(content), diff)
}

func unpatch(content, diff string) *string {
	var original strings.Builder
	lines, next := slices.Collect(strings.Lines(content)), 0
	for line := range strings.Lines(diff) {
		switch line[0] {
		case '@':
			start := hunkStart(line)
			if start < next || start > len(lines) {
				return nil
			}
			original.WriteString(strings.Join(lines[next:start], ""))
			next = start
		case '-':
			original.WriteString(line[1:])
		case '+', ' ':
			if next == len(lines) || strings.TrimSuffix(lines[next], "\n") != strings.TrimSuffix(line[1:], "\n") {
				return nil
			}
			if line[0] == ' ' {
				original.WriteString(lines[next])
			}
			next++
		}
	}
	return new(original.String() + strings.Join(lines[next:], ""))
}

// hunkStart returns how many lines of the new file come before a hunk, or -1.
func hunkStart(header string) int {
	_, after, _ := strings.Cut(header, " +")
	first, length := 0, 1
	_, _ = fmt.Sscanf(after, "%d,%d", &first, &length) // a length of 1 is left out
	if length == 0 {
		return first
	}
	return first - 1
}
