// Package outbox keeps the changes that a gateway has yet to take, and delivers
// them in order, once. Each is a file of its own, so that damage to one costs no
// other and a person can read what is left of it.
package outbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/workspace"
)

// Box is the folder of one gateway's entries. They are named SEQUENCE-OPERATION.json.
type Box string

// All returns every gateway's entries, each gateway's in order.
func All(folder home.Folder) (all []*Entry, err error) {
	dirs, _ := os.ReadDir(folder.Outboxes())
	for _, dir := range dirs {
		if dir.IsDir() {
			entries, err := Box(filepath.Join(folder.Outboxes(), dir.Name())).Entries()
			if err != nil {
				return all, err
			}
			all = append(all, entries...)
		}
	}
	return all, nil
}

// Box returns the box that the entry was read from.
func (e *Entry) Box() Box { return Box(filepath.Dir(e.path)) }

func (b Box) names() (names []string, err error) {
	files, err := os.ReadDir(string(b))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the outbox: %w", err)
	}
	for _, file := range files {
		if _, _, ok := parseName(file.Name()); ok {
			names = append(names, file.Name())
		}
	}
	return names, nil
}

func parseName(name string) (sequence int64, operation string, ok bool) {
	name, isJSON := strings.CutSuffix(name, ".json")
	digits, operation, _ := strings.Cut(name, "-")
	sequence, err := strconv.ParseInt(digits, 10, 64)
	return sequence, operation, isJSON && err == nil && workspace.IsID(operation)
}

// Entries returns the entries in order. One that cannot be read has a Refusal
// that says so.
func (b Box) Entries() ([]*Entry, error) {
	names, err := b.names()
	var entries []*Entry
	for _, name := range names {
		if e := read(filepath.Join(string(b), name)); e != nil {
			entries = append(entries, e)
		}
	}
	return entries, err
}

// read returns nil for an entry that is gone.
func read(path string) *Entry {
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var e *Entry
	if err == nil {
		e, err = parse(raw)
	}
	if err != nil {
		_, operation, _ := parseName(filepath.Base(path))
		e = &Entry{Operation: operation, Refusal: fmt.Sprintf("%s cannot be read: %v", path, err)}
	}
	e.path = path
	return e
}

func parse(raw []byte) (*Entry, error) {
	e := &Entry{raw: raw}
	err := json.Unmarshal(raw, e)
	switch {
	case e.Version > version:
		return nil, errors.New("it was written by a newer memo")
	case err != nil:
		return nil, err
	case e.Version != version || !workspace.IsID(e.Operation) || e.Workspace == "" || e.Member.ID == "",
		(len(e.Items) > 0) == workspace.IsID(e.Item), e.Patch != nil && (e.Base == nil && e.Waiting() || len(e.Items) > 0):
		return nil, errors.New("a part of it is missing")
	}
	return e, nil
}

// Readable is false for an entry that is damaged, or from a later release.
func (e *Entry) Readable() bool { return e.Version == version }

func (e *Entry) names(id string) bool { return bytes.Contains(e.raw, []byte(id)) }

func (e *Entry) save() (err error) {
	if e.raw, err = json.MarshalIndent(e, "", "  "); err != nil {
		return err
	}
	e.raw = append(e.raw, '\n')
	return atomicfile.Write(e.path, e.raw, 0o600)
}

func (b Box) lock(ctx context.Context, name string) (unlock func(), err error) {
	if err := atomicfile.MkdirAll(string(b), 0o700); err != nil {
		return nil, err
	}
	return home.Lock(ctx, filepath.Join(string(b), name))
}

// locked guards the files. It is never held over a call to the gateway.
func (b Box) locked(ctx context.Context, do func() error) error {
	unlock, err := b.lock(context.WithoutCancel(ctx), "edit.lock")
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

// Add puts an entry last. It is on disk when Add returns.
func (b Box) Add(ctx context.Context, e *Entry) error {
	return b.locked(ctx, func() error {
		names, err := b.names()
		if err != nil {
			return err
		}
		var last int64
		if len(names) > 0 {
			last, _, _ = parseName(names[len(names)-1])
		}
		e.Version, e.path = version, filepath.Join(string(b), fmt.Sprintf("%012d-%s.json", last+1, e.Operation))
		return e.save()
	})
}

// Remove takes an entry out.
func (b Box) Remove(ctx context.Context, e *Entry) error {
	return b.locked(ctx, func() error {
		if err := atomicfile.Remove(e.path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

// Edit changes an entry as it is on disk now, if it is still there.
func (b Box) Edit(ctx context.Context, e *Entry, change func(*Entry)) error {
	return b.locked(ctx, func() error {
		if e = read(e.path); e == nil || !e.Readable() {
			return nil
		}
		change(e)
		if len(e.Items) == 0 && e.Item == "" {
			return atomicfile.Remove(e.path)
		}
		return e.save()
	})
}

// editAbout edits each entry that has the id in it.
func (b Box) editAbout(ctx context.Context, id string, change func(*Entry)) error {
	entries, err := b.Entries()
	if err != nil {
		return err
	}
	return b.editAmong(ctx, entries, id, change)
}

// editAmong goes from the last, so that a courier never finds an entry that depends on
// one that is already gone.
func (b Box) editAmong(ctx context.Context, entries []*Entry, id string, change func(*Entry)) error {
	for _, e := range slices.Backward(entries) {
		if e.names(id) {
			if err := b.Edit(ctx, e, change); err != nil {
				return err
			}
		}
	}
	return nil
}
