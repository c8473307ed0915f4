package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/internal/textfile"
	"github.com/memo/memo/internal/textfmt"
)

// The limits of one instruction file.
const (
	maxFileSize = 1 << 20
	maxMentions = 10_000
)

// ruleFolders hold Markdown that harnesses load.
var ruleFolders = []string{".claude/rules", ".cursor/rules", ".github/instructions", ".clinerules", ".serena/memories", "memory-bank"}

func isInstructions(name string) bool {
	switch path.Base(name) {
	case "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md", ".hermes.md",
		"copilot-instructions.md", ".cursorrules", ".clinerules":
		return true
	}
	return hasExtension(name, ".md .mdc") &&
		slices.ContainsFunc(ruleFolders, func(folder string) bool { return strings.Contains("/"+name, "/"+folder+"/") })
}

// scopeOf returns the folder that an instruction file speaks for.
func scopeOf(name string) string {
	parts := strings.Split(path.Dir(name), "/")
	own := slices.IndexFunc(parts, func(part string) bool {
		return slices.ContainsFunc(ruleFolders, func(folder string) bool { return strings.HasPrefix(folder+"/", part+"/") })
	})
	if own >= 0 {
		parts = parts[:own]
	}
	return path.Clean(path.Join(parts...))
}

// inRepo turns paths on disk into the repo's.
func inRepo(root string, files []string) (names []string, err error) {
	for _, file := range files {
		info, err := os.Stat(file)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, fmt.Errorf("there is no file %s; check the name, or name none to check every instruction file", file)
		case err != nil:
			return nil, err
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder; name the Markdown files in it", file)
		}
		name, inside := realName(root, file)
		if !inside {
			return nil, fmt.Errorf("%s is outside this repository; run memo lint in the one that holds it", file)
		}
		names = append(names, name)
	}
	return names, nil
}

// realName follows symlinks, such as a CLAUDE.md that points at AGENTS.md.
func realName(root, file string) (name string, inside bool) {
	file, err := filepath.Abs(file)
	if err == nil {
		file, err = filepath.EvalSymlinks(file)
	}
	if err == nil {
		name, err = filepath.Rel(root, file)
	}
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// discover reads the given files, or else the instruction files, and all that they import.
func (l *linter) discover(given []string) {
	queue := slices.Clone(given)
	if len(given) == 0 {
		queue = l.now.instructionFiles()
	}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name, inside := queue[0], true
		if l.now.onDisk && l.now.blobs[name] == "" {
			name, inside = realName(l.now.repo.Root, filepath.Join(l.now.repo.Root, name))
		}
		if !inside {
			if l.now.links[queue[0]] {
				l.skip(queue[0], "it links to no file of this repository")
			}
			continue
		}
		if seen[name] {
			continue
		}
		seen[name] = true
		if d := l.open(name); d != nil {
			l.documents = append(l.documents, d)
			l.Files = append(l.Files, name)
			queue = append(queue, d.imports()...)
		}
	}
	slices.Sort(l.Files)
}

func (l *linter) skip(name, why string) {
	l.Skipped = append(l.Skipped, fmt.Sprintf("%s was skipped: %s", name, why))
}

func (l *linter) open(name string) *document {
	content, err := l.now.read(name, maxFileSize)
	text := textfile.Text(content)
	switch {
	case errors.Is(err, gitrepo.ErrTooLarge):
		l.skip(name, fmt.Sprintf("it is over %d MiB; split it", maxFileSize>>20))
	case err != nil:
		l.skip(name, err.Error())
	case strings.ContainsRune(text, 0):
		l.skip(name, "it is not text; save it as UTF-8")
	default:
		d, count := newDocument(name, content, text), 0
		for _, b := range d.Blocks {
			count += len(d.mentions(b))
		}
		if count <= maxMentions {
			return d
		}
		l.skip(name, fmt.Sprintf("it has over %s; split it", textfmt.Count(maxMentions, "reference")))
	}
	return nil
}

func (s *snapshot) instructionFiles() []string {
	names := slices.Concat(s.paths, s.ignoredFiles())
	for link := range s.links {
		names = append(names, link)
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool {
		return !isInstructions(name) || lang.Vendored(name) || isUnder(name, "vendor", "third_party", "testdata", "fixtures", "__fixtures__")
	})
}

// ignoredFiles has those such as CLAUDE.local.md. Of ignored folders it enters only
// the harnesses' own.
func (s *snapshot) ignoredFiles() (names []string) {
	if !s.onDisk {
		return nil
	}
	ignored, err := s.repo.IgnoredOnDisk(s.ctx)
	s.fail(err)
	for _, name := range ignored {
		dir, isFolder := strings.CutSuffix(name, "/")
		if !isFolder {
			names = append(names, name)
			continue
		}
		_ = fs.WalkDir(os.DirFS(s.repo.Root), dir, func(name string, entry fs.DirEntry, err error) error { // an unreadable folder has no rules
			switch {
			case err != nil || entry.IsDir() && !leadsToRules(name):
				return fs.SkipDir
			case !entry.IsDir():
				names = append(names, name)
			}
			return nil
		})
	}
	return names
}

func leadsToRules(dir string) bool {
	return slices.ContainsFunc(ruleFolders, func(folder string) bool {
		return strings.Contains("/"+dir+"/", "/"+folder+"/") || path.Base(dir) == path.Dir(folder)
	})
}

// imports lists the Markdown files that a document may load with @path.
func (d *document) imports() (names []string) {
	for _, b := range d.Blocks {
		for _, m := range d.mentions(b) {
			name := path.Join(path.Dir(d.path), m.Path)
			if m.Form == refs.Import && hasExtension(name, ".md .mdc .markdown") && filepath.IsLocal(name) && !path.IsAbs(m.Path) {
				names = append(names, name)
			}
		}
	}
	return names
}
