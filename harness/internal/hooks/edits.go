package hooks

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/internal/home"
)

// maxEditedFile bounds the file that is parsed to see what an edit changed.
const maxEditedFile = 16 << 20

// symbols has the fingerprint of each of a file's, by name.
type symbols map[string]string

// keepSymbols runs before an edit, for a harness that will not say afterwards what was there.
func (h *handler) keepSymbols() (err error) {
	if h.event.Originals || !h.keepsJournal() {
		return nil
	}
	for _, path := range h.filesEdited() {
		if before := h.symbolsOnDisk(path); before != nil {
			err = errors.Join(err, h.journal.Save(h.symbolsFile(path), before))
		}
	}
	return err
}

func (h *handler) symbolsFile(path string) string {
	return home.Name(h.event.Subagent, h.event.Call.ID, path) + ".symbols-v1"
}

// describeEdit names the symbols that changed, if the earlier ones are known.
func (h *handler) describeEdit(path string) journal.Event {
	e := journal.Event{Kind: journal.Edit, Path: path}
	var before symbols
	if original := h.event.Result.Original; !h.journal.Take(h.symbolsFile(path), &before) && original != nil {
		before = h.symbolsIn(path, []byte(*original))
	}
	if before == nil {
		return e
	}
	content, ok := h.readEdited(path)
	if !ok {
		return e
	}
	for _, d := range h.Clone.Declarations(path, content) {
		if before[d.Name] != d.Fingerprint {
			e.Changed = append(e.Changed, d.Name)
		}
		delete(before, d.Name)
	}
	e.Removed = slices.Sorted(maps.Keys(before))
	return e
}

// symbolsOnDisk is empty for a file that is yet to be made, and nil for one that is not read.
func (h *handler) symbolsOnDisk(path string) symbols {
	content, ok := h.readEdited(path)
	if _, err := os.Lstat(filepath.Join(h.Clone.Root, path)); !ok && !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return h.symbolsIn(path, content)
}

func (h *handler) symbolsIn(path string, content []byte) symbols {
	found := symbols{}
	for _, d := range h.Clone.Declarations(path, content) {
		found[d.Name] = d.Fingerprint
	}
	return found
}

func (h *handler) readEdited(path string) (content []byte, ok bool) {
	file := filepath.Join(h.Clone.Root, path)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxEditedFile {
		return nil, false
	}
	content, err := os.ReadFile(file)
	return content, err == nil
}
