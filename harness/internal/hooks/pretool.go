package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/shellline"
	"github.com/memo/memo/harness/internal/tooluse"
)

const (
	notesForFile = 5
	openedFiles  = "opened" // the journal's marks for them
)

func (c *call) preToolUse(ctx context.Context) error {
	use := tooluse.Parse(c.Tool, c.Input)
	return errors.Join(c.noteWrites(use), c.remindOfFiles(ctx, use))
}

// noteWrites comes before the command, while a file that it removes is still there.
func (c *call) noteWrites(use tooluse.Use) (err error) {
	if use.Command == "" || !c.settings.On(settings.Stale) {
		return nil
	}
	for _, path := range c.regularFiles(shellline.Parse(use.Command).Written()) {
		err = errors.Join(err, c.note(journal.Event{Kind: journal.Write, Path: path}))
	}
	return err
}

func (c *call) remindOfFiles(ctx context.Context, use tooluse.Use) error {
	if !c.settings.On(settings.Files) {
		return nil
	}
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
func (c *call) filesRead(use tooluse.Use) []string {
	if use.Command != "" {
		return c.regularFiles(shellline.Parse(use.Command).Printed())
	}
	return c.regularFiles([]string{use.Read})
}

func (c *call) regularFiles(files []string) (paths []string) {
	for _, file := range files {
		if path := c.inRepo(file); path != "" {
			if info, err := os.Lstat(filepath.Join(c.clone.Root, path)); err == nil && info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
