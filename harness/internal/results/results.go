// Package results stores what the tasks of `memo run` answered, for a later resume.
package results

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/home"
)

const version = 1

// Saved is one task's result.
type Saved struct {
	Version int    `json:"version"`
	Model   string `json:"model"`
	Output  string `json:"output"`
	// Findings are ids, so that each is checked again and a deleted one stays gone.
	Findings     []string `json:"findings"`
	ToolsRefused bool     `json:"tools_refused,omitempty"`
}

// Dir has a folder of results for each work tree.
func Dir(memoHome string) string { return home.Folder(memoHome).RunResults() }

// Read reports false for a result that is missing, damaged or of another version.
func Read(path string) (saved Saved, ok bool) {
	data, err := os.ReadFile(path)
	return saved, err == nil && json.Unmarshal(data, &saved) == nil && saved.Version == version
}

// Write replaces the file at path.
func (s Saved) Write(path string) error {
	s.Version = version
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}

// Erase takes a deleted note's text out of every result.
func Erase(memoHome, text string) (err error) {
	names, _ := fs.Glob(os.DirFS(Dir(memoHome)), "*/*.json")
	for _, name := range names {
		path := filepath.Join(Dir(memoHome), name)
		if saved, ok := Read(path); ok && strings.Contains(saved.Output, text) {
			saved.Output = strings.ReplaceAll(saved.Output, text, "[a deleted note]")
			err = errors.Join(err, saved.Write(path))
		}
	}
	return err
}
