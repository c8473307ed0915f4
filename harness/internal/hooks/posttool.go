package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/memo/memo/harness/internal/journal"
	"github.com/memo/memo/harness/internal/settings"
	"github.com/memo/memo/harness/internal/tooluse"
)

func (c *call) postToolUse(context.Context) error {
	use := tooluse.Parse(c.Tool, c.Input)
	var errs []error
	for _, path := range c.filesRead(use) {
		errs = append(errs, c.note(journal.Event{Kind: journal.Read, Path: path}))
	}
	for i, edit := range use.Edits {
		if path := c.inRepo(edit.File); path != "" && c.keepsJournal() && (i == 0 || edit.File != use.Edits[i-1].File) {
			errs = append(errs, c.note(c.describeEdit(path)))
		}
	}
	if use.Command != "" {
		errs = append(errs, c.afterCommand(use))
	}
	return errors.Join(errs...)
}

func (c *call) keepsJournal() bool {
	return c.settings.On(settings.Observe, settings.Flush, settings.Stale)
}

func (c *call) note(e journal.Event) error {
	if e.Call = c.Call; !c.keepsJournal() {
		return nil
	}
	return c.journal.Add(e)
}

// describeEdit finds the symbols whose syntax has changed, where the harness says
// what the file was before.
func (c *call) describeEdit(path string) journal.Event {
	e := journal.Event{Kind: journal.Edit, Path: path}
	var response struct {
		Type     string  `json:"type"`
		Original *string `json:"originalFile"`
	}
	if json.Unmarshal(c.Response, &response) != nil || response.Original == nil && response.Type != "create" {
		return e
	}
	file := filepath.Join(c.clone.Root, path)
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxPayload {
		return e
	}
	content, _ := os.ReadFile(file)
	var original []byte
	if response.Original != nil {
		original = []byte(*response.Original)
	}
	before, after := c.clone.Declarations(path, original), c.clone.Declarations(path, content)
	was := map[string]string{}
	for _, d := range before {
		was[d.Name] = d.Fingerprint
	}
	for _, d := range after {
		if was[d.Name] != d.Fingerprint {
			e.Changed = append(e.Changed, d.Name)
		}
		delete(was, d.Name)
	}
	e.Removed = slices.Sorted(maps.Keys(was))
	return e
}
