package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfile"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/workspace"
)

const (
	maxFileSize = 1 << 20
	maxPoints   = 5000
)

// File is a source of notes.
type File struct {
	Name     string // as in a workspace.Source
	Tracked  bool
	Modified time.Time
	Points   []Point

	text      string
	committed string          // the text at HEAD
	shared    map[string]bool // the texts of the points at HEAD
}

// isShared is true of a point that HEAD has word for word, headings and all. Only such a
// point may leave the machine.
func (f *File) isShared(p Point) bool { return f.shared[p.Text()] }

// Machine is where sources are looked for.
type Machine struct {
	Repo   *gitrepo.Repo
	Getenv func(string) string
	// Skipped is told of each file that cannot be read, and why.
	Skipped func(string)
}

// Read returns the files at paths, and the Markdown in those that are folders. A relative
// path starts at dir. With no paths, it finds the repo's memories.
func (m Machine) Read(ctx context.Context, dir string, paths []string) ([]*File, error) {
	names, err := m.list(dir, paths)
	if err != nil {
		return nil, err
	}
	index := m.Repo.TrackedFiles()
	var tracked, private []*File
	points := 0
	for _, name := range names {
		file, err := m.read(name)
		if err != nil {
			m.skip(name, err)
			continue
		}
		if points += len(file.Points); points > maxPoints {
			return nil, fmt.Errorf("there are over %s points to adopt, with those of %s; name fewer files at a time", textfmt.Number(maxPoints), file.Name)
		}
		if file.Tracked = index.Has(file.Name); !file.Tracked && !index.IsWhole { // as when it is split
			_, err := m.Repo.Lookup(ctx, "HEAD", file.Name)
			file.Tracked = err == nil
		}
		if file.Tracked {
			m.readCommitted(ctx, name, file)
			tracked = append(tracked, file)
		} else {
			private = append(private, file)
		}
	}
	return append(tracked, private...), nil // a point that is in both is the team's
}

func (m Machine) list(dir string, paths []string) (names []string, _ error) {
	if len(paths) == 0 {
		return m.memories(), nil
	}
	for _, path := range paths {
		whole := path
		if !filepath.IsAbs(path) {
			whole, _ = filepath.Abs(filepath.Join(realPath(dir), path))
		}
		switch info, err := os.Stat(whole); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("there is no file or folder %s", path)
		case err == nil && !info.IsDir() && !isProse(realPath(whole)):
			return nil, fmt.Errorf("%s is not Markdown or plain text; name a .md or .txt file, or write a note about it with `memo note`", path)
		}
		for _, name := range m.walk(whole) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}

// walk returns a file, or the Markdown in a folder. It follows no link below that.
func (m Machine) walk(root string) (names []string) {
	root = realPath(root)
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		case err != nil:
			m.skip(name, err)
		case entry.IsDir() && name != root && slices.Contains([]string{".git", "node_modules", "vendor"}, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && name == root, entry.Type().IsRegular() && isMarkdown(name) && !cues.Get().template.MatchString(filepath.ToSlash(name)):
			names = append(names, name)
		}
		return nil
	})
	return names
}

func (m Machine) skip(path string, err error) {
	m.Skipped(fmt.Sprintf("skipped %s: %v", m.name(path), cmp.Or(errors.Unwrap(err), err)))
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdc", ".mdx"}, strings.ToLower(filepath.Ext(name)))
}

// isProse goes by a file's name, such as notes.txt, .cursorrules or README.
func isProse(path string) bool {
	name := filepath.Base(path)
	ext := strings.ToLower(filepath.Ext(name))
	isRules := ext == name && strings.HasSuffix(name, "rules")
	return isMarkdown(name) || ext == ".txt" || isRules || ext == "" && name == strings.ToUpper(name)
}

// readCommitted shares nothing of a file that it cannot read at HEAD.
func (m Machine) readCommitted(ctx context.Context, path string, file *File) {
	blob, err := m.Repo.Lookup(ctx, "HEAD", file.Name)
	if err != nil {
		return
	}
	content, err := m.Repo.Blob(ctx, blob, maxFileSize)
	if err != nil {
		return
	}
	file.committed, file.shared = m.ownPart(path, textfile.Text(content)), map[string]bool{}
	for _, p := range split(file.committed) {
		file.shared[p.Text()] = true
	}
}

func (m Machine) read(path string) (*File, error) {
	text, modified, err := readText(path)
	if err != nil {
		return nil, err
	}
	text = m.ownPart(path, text)
	return &File{Name: m.name(path), Modified: modified, Points: split(text), text: text}, nil
}

// readText opens no pipe or device.
func readText(path string) (text string, modified time.Time, err error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", modified, err
	case !info.Mode().IsRegular():
		return "", modified, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return "", modified, errors.New("it is over 1 MiB; split it")
	}
	content, err := os.ReadFile(path)
	if text = textfile.Text(content); strings.ContainsRune(text, 0) {
		return "", modified, errors.New("it is not text; save it as UTF-8")
	}
	return text, info.ModTime(), err
}

func (m Machine) name(path string) string {
	for _, start := range [][2]string{{m.Repo.Root, ""}, {realPath(home.User(m.Getenv)), "~/"}} {
		if rel, err := filepath.Rel(start[0], path); err == nil && filepath.IsLocal(rel) {
			path = start[1] + rel
			break
		}
	}
	return workspace.CleanText(filepath.ToSlash(path))
}

// realPath returns a path as it is if it does not exist.
func realPath(path string) string {
	resolved, _ := filepath.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}
