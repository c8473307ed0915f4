package dialect

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/textfmt"
)

// A ToolCall runs a command, reads a file, edits files, starts a subagent or is for memo.
// Of a call to any other tool, only the ID is set. Files are spelled as the agent spelled
// them: see [InRepo].
type ToolCall struct {
	ID         string
	Command    string
	Background bool // the harness does not wait for the command
	Read       string
	Edits      []Edit
	Delegation Delegation
	ForMemo    bool // memo's MCP server will get it, and know it by its ID: see [MCPCallID]
	// Signature is how the server knows it if the harness sends no id: see [MCPSignature].
	Signature string
}

// A Delegation gives a task to a new subagent of some type.
type Delegation struct{ Type, Task string }

// An Edit replaces Old with New in a file. Old is empty when a whole file is written.
type Edit struct{ File, Old, New string }

// SomeFailure is the exit code of a command that failed, where the harness does not say with which.
const SomeFailure = -1

// A ToolResult is how a call ended.
type ToolResult struct {
	Failed bool
	// ExitCode is nil if the command did not run to its end, or the harness hides it.
	ExitCode *int
	Output   string
	// Shown is how many characters of the output the model is about to get. It is
	// zero unless a reply can replace them.
	Shown int
	// OutputFile has all of an output of which the model would get only a preview.
	OutputFile string
	// Original is an edited file's earlier content, if the harness gives it.
	Original *string
}

// Passed reports whether a command is known to have exited 0.
func (r ToolResult) Passed() bool { return !r.Failed && r.ExitCode != nil && *r.ExitCode == 0 }

// Errors returns the first lines that say what went wrong in a failed command's output.
func (r ToolResult) Errors() (lines []string) {
	const most, longest = 3, 300
	var last string
	for line := range strings.Lines(textfmt.Plain(r.Output)) {
		line = strings.TrimSpace(line[:min(len(line), longest)])
		if isNoise(line) {
			continue
		}
		if last = line; mentionsError(line) && !strings.Contains(strings.ToLower(line), "warn") {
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

// mentionsError reports whether a line mentions an error or a warning.
func mentionsError(line string) bool {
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

// isNoise reports whether a line is a harness's header or a passing test. All
// harnesses share one list, so that an error has the same tag under each.
func isNoise(line string) bool {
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

// ErrorTag hashes an error, so that it is recognized in another run or clone without
// its text being stored. It is "" for a failure that printed nothing.
func (r ToolResult) ErrorTag() string {
	text := redact.Text(strings.Join(r.Errors(), "\n"))
	if text == "" {
		return ""
	}
	// Folders and numbers vary between runs. A code such as TS2304 stays.
	return "error:" + home.Name(regexp.MustCompile(`\S*[/\\]|\b(0x[0-9a-f]+|\d[\d.]*)`).ReplaceAllString(text, ""))
}

// InRepo returns a file's path from root, or "" if it lies outside, or in another work
// tree that is nested in this one. A relative file is taken from cwd.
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
	for dir := filepath.Dir(path); dir != "."; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(root, dir, ".git")); err == nil {
			return ""
		}
	}
	return filepath.ToSlash(path)
}

// InFolder returns where a tool ran that was told to run in dir, which may be relative or "".
func InFolder(cwd, dir string) string {
	if dir == "" {
		return cwd
	}
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(cwd, dir)
}
