// Package recall keeps the originals of shortened output: redacted, private to the
// user, and only so many for so long.
package recall

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/redact"
)

const (
	suffix  = ".v1.txt"
	idBytes = 5

	lifetime = 3 * 24 * time.Hour
	maxTotal = 64 << 20
	maxFiles = 500
	// A small entry starts a sweep at most once a minute.
	smallEntry, sweepEvery = 100 << 10, time.Minute
)

// A Store is a folder of originals.
type Store string

// In returns the store in memo's folder.
func In(dir string) Store { return Store(home.Folder(dir).Recall()) }

// NewID returns an id to Put an original under.
func NewID() string {
	id := make([]byte, idBytes)
	_, _ = rand.Read(id)
	return hex.EncodeToString(id)
}

func isID(id string) bool { return len(id) == 2*idBytes && strings.Trim(id, "0123456789abcdef") == "" }

func (s Store) path(id string) string { return filepath.Join(string(s), id+suffix) }

// Put keeps an output.
func (s Store) Put(id, output string) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	output = strings.ToValidUTF8(redact.Text(output), "\uFFFD")
	if err := atomicfile.WriteCache(s.path(id), []byte(output), 0o600); err != nil {
		return err
	}
	stamp := filepath.Join(string(s), ".swept")
	if info, err := os.Stat(stamp); err == nil && len(output) < smallEntry && time.Since(info.ModTime()).Abs() < sweepEvery {
		return nil
	}
	s.Sweep()
	return os.WriteFile(stamp, []byte("\n"), 0o600)
}

// Get returns an original.
func (s Store) Get(id string) (string, error) {
	if !isID(id) {
		return "", fmt.Errorf("%q is not the id of an output; copy it from the last line of the shortened text", id)
	}
	info, err := os.Stat(s.path(id))
	if errors.Is(err, fs.ErrNotExist) || err == nil && time.Since(info.ModTime()) > lifetime {
		s.Sweep()
		return "", fmt.Errorf("there is no output %s: originals are kept for 3 days at most; run the command again", id)
	}
	data, err := os.ReadFile(s.path(id))
	return string(data), err
}

// Has reports whether an original is kept under id.
func (s Store) Has(id string) bool {
	_, err := os.Stat(s.path(id))
	return isID(id) && err == nil
}

// Delete removes an original, if it is there.
func (s Store) Delete(id string) error {
	if !s.Has(id) {
		return nil
	}
	return os.Remove(s.path(id))
}

// Sweep deletes what has expired, and the oldest of what is over the caps.
func (s Store) Sweep() {
	entries, _ := os.ReadDir(string(s))
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != ".swept" {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, file := range files {
		if total += file.Size(); i >= maxFiles || total > maxTotal || time.Since(file.ModTime()) > lifetime {
			_ = os.Remove(filepath.Join(string(s), file.Name()))
		}
	}
}
