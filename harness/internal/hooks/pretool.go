package hooks

import (
	"context"
	"os"
	"path/filepath"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/shellline"
	"github.com/memo/memo/harness/internal/tooluse"
)

const (
	notesForFile = 5
	openedFiles  = "opened" // the journal's marks for them
)

func (c *call) preToolUse(ctx context.Context) error {
	if !c.settings.On(settings.Files) {
		return nil
	}
	use := tooluse.Parse(c.Tool, c.Input)
	files := c.filesRead(use)
	for _, edit := range use.Edits {
		files = append(files, c.inRepo(edit.File))
	}
	var paths []string
	for _, path := range files {
		if path != "" && c.journal.Once(openedFiles, c.Subagent+"\x00"+path) {
			paths = append(paths, path)
		}
	}
	if paths == nil {
		return nil
	}
	return c.remind(ctx, "Notes from memo on this code", client.Cue{Paths: paths, Limit: notesForFile})
}

// filesRead includes what cat and its like print, since Codex has no other way to read.
func (c *call) filesRead(use tooluse.Use) (paths []string) {
	files := []string{use.Read}
	if use.Command != "" {
		files = shellline.Parse(use.Command).Printed()
	}
	for _, file := range files {
		if path := c.inRepo(file); path != "" {
			if info, err := os.Lstat(filepath.Join(c.clone.Root, path)); err == nil && info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
