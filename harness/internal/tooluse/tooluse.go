// Package tooluse reads a harness's tool calls, which are the same in a hook's
// payload and in a transcript.
package tooluse

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
)

// A Use is what a call does. For other tools it is zero.
type Use struct {
	Command    string
	Background bool
	Read       string // a file, as the agent spelt it
	Edits      []Edit
}

// An Edit replaces Old with New in a file. Old is empty when a whole file is written.
type Edit struct{ File, Old, New string }

// Parse reads a call's input.
func Parse(tool string, input json.RawMessage) (u Use) {
	type replacement struct {
		Old string `json:"old_string"`
		New string `json:"new_string"`
	}
	var in struct {
		Command    string `json:"command"`
		Cmd        string `json:"cmd"`
		Background bool   `json:"run_in_background"`
		File       string `json:"file_path"`
		Notebook   string `json:"notebook_path"`
		Content    string `json:"content"`
		replacement
		Edits []replacement `json:"edits"`
	}
	if json.Unmarshal(input, &in) != nil {
		_ = json.Unmarshal(input, &in.Command) // Codex gives a patch as bare text
	}
	switch file := cmp.Or(in.File, in.Notebook); tool {
	case "Bash", "exec_command", "shell_command":
		u.Command, u.Background = cmp.Or(in.Command, in.Cmd), in.Background
		if strings.HasPrefix(u.Command, "apply_patch") { // Codex applies it itself
			u = Use{Edits: parsePatch(u.Command)}
		}
	case "Read":
		u.Read = file
	case "Edit", "Write", "NotebookEdit":
		u.Edits = []Edit{{file, in.Old, cmp.Or(in.New, in.Content)}}
	case "MultiEdit":
		for _, r := range in.Edits {
			u.Edits = append(u.Edits, Edit{file, r.Old, r.New})
		}
	case "apply_patch":
		u.Edits = parsePatch(in.Command)
	}
	return u
}

func parsePatch(patch string) (edits []Edit) {
	for line := range strings.Lines(patch) {
		action, file, _ := strings.Cut(strings.TrimSpace(line), " File: ")
		switch last := len(edits) - 1; {
		case slices.Contains([]string{"*** Update", "*** Add", "*** Delete"}, action):
			edits = append(edits, Edit{File: file})
		case last >= 0 && line[0] == '-':
			edits[last].Old += line[1:]
		case last >= 0 && line[0] == '+':
			edits[last].New += line[1:]
		}
	}
	return edits
}

// InRepo returns a file's path from root, or "" if it lies outside. A relative file
// is taken from cwd.
func InRepo(root, cwd, file string) string {
	if file == "" {
		return ""
	}
	if !filepath.IsAbs(file) {
		file, _ = filepath.Abs(filepath.Join(cwd, file))
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		file = filepath.Join(dir, filepath.Base(file))
	}
	path, err := filepath.Rel(root, file)
	if err != nil || !filepath.IsLocal(path) {
		return ""
	}
	return filepath.ToSlash(path)
}

// ExitStatus reads the status that a harness puts at the top of a command's result.
func ExitStatus(result string) (status int, known bool) {
	head, _, _ := strings.Cut(result[:min(len(result), 300)], "\nOutput:")
	for i, line := range strings.Split(head, "\n") {
		figure, found := strings.CutPrefix(line, "Exit code ")
		if !found && strings.HasPrefix(head, "Chunk ID:") {
			figure, found = strings.CutPrefix(line, "Process exited with code ")
		} else if i > 0 {
			break
		}
		if status, err := strconv.Atoi(figure); found && err == nil {
			return status, true
		}
	}
	return 0, false
}

// Errors returns the first lines that say what went wrong in a failed command's result.
func Errors(result string) (lines []string) {
	const most, longest = 3, 300
	var last string
	for line := range strings.Lines(textfmt.Plain(result)) {
		line = strings.TrimSpace(line[:min(len(line), longest)])
		if isFrame(line) {
			continue
		}
		if last = line; isAlarming(line) && !strings.Contains(strings.ToLower(line), "warn") {
			if lines = append(lines, line); len(lines) == most {
				break
			}
		}
	}
	if lines == nil && last != "" {
		return []string{last}
	}
	return lines
}

// isAlarming reports whether a line speaks of an error or a warning.
func isAlarming(line string) bool {
	line = strings.ToLower(line)
	for _, word := range []string{
		"err", "warn", "fail", "panic", "fatal", "exception", "deprecat", "denied", "not found", "not ok", "cannot", "can't",
		"unable", " expected ", "invalid", "conflict", "abort", "timed out", "vulnerab", "✖", "✗", "×", "⚠",
	} {
		if strings.Contains(line, word) {
			return true
		}
	}
	return false
}

// isFrame tells the lines around an error from the error: the harness's own, and
// those of tests that pass.
func isFrame(line string) bool {
	for _, start := range []string{
		"Exit code ", "Chunk ID:", "Wall time:", "Process exited", "Original token count:", "Output:",
		"✓", "✔", "ok ", "--- PASS", "=== ", "# Subtest", "PASS", "> ",
	} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return line == "" || strings.HasSuffix(line, "... ok") || strings.Contains(line, " PASSED")
}

// ErrorTag names an error so that it is known again in another run, line or clone,
// without holding any of its text. It is "" for a failure that printed nothing.
func ErrorTag(result string) string {
	text := redact.Text(strings.Join(Errors(result), "\n"))
	if text == "" {
		return ""
	}
	// Figures go, except in a code such as TS2304. So do folders.
	return "error:" + home.Name(regexp.MustCompile(`\S*[/\\]|\b(0x[0-9a-f]+|\d[\d.]*)`).ReplaceAllString(text, ""))
}

// Outcome is Claude Code's account of a command that it does not call a failure.
// Codex gives bare text, without the exit status.
type Outcome struct {
	Stdout         *string `json:"stdout"`
	Stderr         string  `json:"stderr"`
	Interrupted    bool    `json:"interrupted"`
	IsImage        bool    `json:"isImage"`
	BackgroundTask string  `json:"backgroundTaskId"`
	// Excuse is set when a status other than 0 is passed off as success, as for a
	// grep without a match.
	Excuse string `json:"returnCodeInterpretation"`
	// Saved is the file with all of an output that is too long to show.
	Saved string `json:"persistedOutputPath"`
}

// HidesStatus reports whether the command may not have exited 0.
func (o *Outcome) HidesStatus() bool {
	return o.Interrupted || o.BackgroundTask != "" || o.Excuse != ""
}
