package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/memo/memo/client"
	"github.com/memo/memo/harness/internal/dialect"
	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/shellline"
)

const (
	notesForFile = 5
	openedFiles  = "opened" // the journal's marks for them
)

// logWrites runs before a command, while a file that it removes is still there.
func (h *handler) logWrites() (err error) {
	if h.event.Call.Command == "" || !h.settings.On(settings.Stale) {
		return nil
	}
	for _, path := range h.filesWritten() {
		err = errors.Join(err, h.log(journal.Event{Kind: journal.Write, Path: path}))
	}
	return err
}

func (h *handler) remindOfFiles(ctx context.Context) error {
	if !h.serves(settings.Files) {
		return nil
	}
	var paths []string
	for _, path := range append(h.filesRead(), h.filesEdited()...) {
		if h.journal.Once(openedFiles, h.event.Subagent+"\x00"+path) {
			paths = append(paths, path)
		}
	}
	cue := client.Cue{Paths: paths, Limit: notesForFile}
	if paths == nil { // another agent may have taken up the file since it was opened
		cue.Paths, cue.TasksOnly = h.filesEdited(), true
	}
	if cue.Paths == nil {
		return nil
	}
	return h.remind(ctx, "Notes from memo on this code", cue)
}

func (h *handler) afterTool(ctx context.Context) (err error) {
	if h.keepsJournal() && !h.event.Result.Failed {
		for _, path := range h.filesRead() {
			err = errors.Join(err, h.log(journal.Event{Kind: journal.Read, Path: path}))
		}
		for _, path := range h.filesEdited() {
			err = errors.Join(err, h.log(h.describeEdit(path)))
		}
	}
	if h.event.Call.Command != "" {
		err = errors.Join(err, h.afterCommand(ctx))
	}
	return err
}

func (h *handler) keepsJournal() bool {
	return h.settings.On(settings.Observe, settings.Flush, settings.Stale)
}

func (h *handler) log(e journal.Event) error {
	e.Call = h.event.Call.ID
	return h.journal.Add(e)
}

// filesRead includes what cat and its like print, since some agents read no other way.
func (h *handler) filesRead() []string {
	if h.event.Call.Command != "" {
		return h.regularFiles(shellline.Parse(h.event.Call.Command).Printed())
	}
	return h.regularFiles([]string{h.event.Call.Read})
}

func (h *handler) filesWritten() []string {
	return h.regularFiles(shellline.Parse(h.event.Call.Command).Written())
}

func (h *handler) filesEdited() (paths []string) {
	for _, edit := range h.event.Call.Edits {
		if path := dialect.InRepo(h.Clone.Root, h.event.Cwd, edit.File); path != "" {
			paths = append(paths, path)
		}
	}
	return slices.Compact(paths)
}

func (h *handler) regularFiles(files []string) (paths []string) {
	for _, file := range files {
		if path := dialect.InRepo(h.Clone.Root, h.event.Cwd, file); path != "" {
			if info, err := os.Lstat(filepath.Join(h.Clone.Root, path)); err == nil && info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
