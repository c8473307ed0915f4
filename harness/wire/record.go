package wire

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/memo/memo/internal/atomicfile"
	"github.com/memo/memo/internal/home"
)

const recordVersion = 1

// A record is what memo did to one work tree. Without it, uninit restores files
// less exactly. Paths are relative to the root where they are inside.
type record struct {
	Version   int                  `json:"version"`
	Harnesses []string             `json:"harnesses"`
	Named     bool                 `json:"named,omitempty"` // the user picked harnesses, so none are detected
	Binary    string               `json:"binary"`
	Files     map[string]*original `json:"files"`
	Folders   []string             `json:"folders,omitempty"` // those that memo made

	found bool // read from disk
}

// warned reports whether the record is the empty one that uninit leaves, once it has kept
// committed wiring and said so.
func (r *record) warned() bool { return r.found && len(r.Harnesses) == 0 }

// An original is a file as it would be without memo.
type original struct {
	Content   []byte `json:"content"`             // nil: there was no file
	Written   string `json:"written"`             // digest of what memo left
	Inherited bool   `json:"inherited,omitempty"` // Content came from git with memo's part in it
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// loadRecord treats a damaged record as a lost one.
func loadRecord(dir string) (*record, error) {
	path := home.StateDir(dir).Wiring()
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the record of wired files: %w", err)
	}
	var r record
	err = json.Unmarshal(content, &r)
	if r.Version > recordVersion {
		return nil, fmt.Errorf("%s was written by a newer memo: upgrade this one", path)
	}
	if r.found = err == nil && r.Files != nil; !r.found {
		r = record{Version: recordVersion, Files: map[string]*original{}}
	}
	return &r, nil
}

func (r *record) save(dir string) error {
	content, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	path := home.StateDir(dir).Wiring()
	if old, _ := os.ReadFile(path); same(old, content) {
		return nil
	}
	if err := atomicfile.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, content, 0o600) // originals may hold other tools' keys
}

// remember notes what to restore once before has become after.
func (s *site) remember(p part, resolved string, before, after []byte) {
	known := s.record.Files[s.display(resolved)]
	next := &original{Content: before, Written: digest(after)}
	switch {
	case known != nil && before != nil && known.Written == digest(before):
		next.Content, next.Inherited = known.Content, known.Inherited
	case !p.present(before):
	case (known == nil || known.Inherited) && p.present(s.committed(resolved)):
		next.Inherited = true
	default:
		if restored, err := s.restored(p, resolved, before); err == nil {
			next.Content = restored
		}
	}
	s.record.Files[s.display(resolved)] = next
	for dir := filepath.Dir(resolved); !s.exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !slices.Contains(s.record.Folders, s.display(dir)) {
			s.record.Folders = append(s.record.Folders, s.display(dir))
		}
	}
	if known == nil && before != nil && next.Content == nil {
		s.record.Folders = append(s.record.Folders, s.likelyFolders(resolved)...)
	}
}

// restored returns content as it would be had memo never touched the file.
func (s *site) restored(p part, resolved string, content []byte) ([]byte, error) {
	known := s.record.Files[s.display(resolved)]
	switch {
	case content == nil:
		return nil, nil
	case known == nil:
		head := s.committed(resolved)
		if !p.present(head) {
			return p.remove(content, head)
		}
		if !s.record.warned() { // it may be the team's
			return content, nil
		}
		return p.remove(content, nil)
	case known.Written == digest(content):
		return known.Content, nil
	case known.Inherited:
		return content, nil
	}
	return p.remove(content, known.Content)
}

// likelyFolders guesses which folders memo made for a file that has no record.
func (s *site) likelyFolders(resolved string) (folders []string) {
	for dir := filepath.Dir(resolved); ; dir = filepath.Dir(dir) {
		rel, inside := within(s.Root, dir)
		if !inside || rel == "." || s.inGitDir(dir) {
			return folders
		}
		folders = append(folders, rel)
	}
}

// madeFolders lists the folders that memo made for a file, innermost first.
func (s *site) madeFolders(resolved string) []string {
	made := s.record.Folders
	if s.record.Files[s.display(resolved)] == nil {
		made = s.likelyFolders(resolved)
	}
	var dirs []string
	for dir := filepath.Dir(resolved); slices.Contains(made, s.display(dir)); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}
