package adopt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/client/internal/refs"
	"github.com/memo/memo/workspace"
)

const (
	maxImportDepth = 4
	// indexLines is how much of its MEMORY.md Claude Code loads.
	indexLines = 200
)

// Loaded returns a test for the notes that would tell an agent only what its harness has
// put in front of it. It goes by what the files say now, so a point that was taken out
// of one is served, and so is a note that was corrected or has gone stale.
func (m Machine) Loaded(agent string) func(*workspace.Reading) bool {
	points := sync.OnceValue(func() map[string][]Point {
		byLastWord := map[string][]Point{}
		for _, p := range m.loadedPoints(strings.ToLower(agent)) {
			byLastWord[lastWord(p.Body)] = append(byLastWord[lastWord(p.Body)], p)
		}
		return byLastWord
	})
	return func(r *workspace.Reading) bool {
		addsNothing := r.State == workspace.Pending || r.State == workspace.Verified && len(r.Caveats) == 0 && r.Where == nil
		return m.Repo != nil && r.Source != nil && addsNothing && slices.ContainsFunc(points()[lastWord(r.Text)], func(p Point) bool {
			return r.Text == p.Text() || r.Source.Point == p.id(r.Repo) && strings.HasSuffix(r.Text, p.Body)
		})
	}
}

func lastWord(text string) string { return text[strings.LastIndex(text, " ")+1:] }

// startFiles lists what a harness loads when a session starts at the repo's root, and says
// whether it follows imports. Rules that wait for a matching file are not among them.
func (m Machine) startFiles(agent string) (files []string, imports bool) {
	switch {
	case strings.HasPrefix(agent, "claude-code"), agent == "claude":
		files = m.existing("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
		if len(files) == 0 {
			files = m.existing("AGENTS.md")
		}
		always := m.rules(".claude/rules", func(d *markdown.Document) bool { return d.Get("paths") == "" })
		return slices.Concat(files, always, indexes(m.claudeFolders())), true
	case strings.HasPrefix(agent, "codex"):
		return append(first(m.existing("AGENTS.override.md", "AGENTS.md")), filepath.Join(m.codexFolder(), "memory_summary.md")), false
	case strings.HasPrefix(agent, "gemini"):
		return append(m.existing("GEMINI.md"), indexes(m.geminiFolders())...), true
	case strings.Contains(agent, "copilot"):
		return m.existing(".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"), false
	case strings.HasPrefix(agent, "cursor"):
		always := m.rules(".cursor/rules", func(d *markdown.Document) bool { return d.Get("alwaysApply") == "true" })
		return append(m.existing("AGENTS.md", ".cursorrules"), always...), false
	case strings.HasPrefix(agent, "opencode"):
		return first(m.existing("AGENTS.md", "CLAUDE.md")), false
	case strings.HasPrefix(agent, "hermes"):
		return first(m.existing(".hermes.md", "AGENTS.override.md", "AGENTS.md", "CLAUDE.md")), false
	}
	return nil, false
}

func (m Machine) existing(names ...string) (paths []string) {
	for _, name := range names {
		path := filepath.Join(m.Repo.Root, name)
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func first(paths []string) []string { return paths[:min(len(paths), 1)] }

func indexes(folders []string) (paths []string) {
	for _, folder := range folders {
		paths = append(paths, filepath.Join(folder, indexName))
	}
	return paths
}

func (m Machine) rules(folder string, always func(*markdown.Document) bool) []string {
	m.Skipped = func(string) {} // what cannot be read was not loaded either
	return slices.DeleteFunc(m.walk(filepath.Join(m.Repo.Root, folder)), func(path string) bool {
		text, _, _ := readText(path)
		return !always(markdown.Parse(text))
	})
}

func (m Machine) loadedPoints(agent string) (points []Point) {
	files, imports := m.startFiles(agent)
	seen := map[string]bool{}
	for depth := 0; len(files) > 0 && depth <= maxImportDepth; depth++ {
		var next []string
		for _, path := range files {
			text, _, err := readText(path)
			if err != nil || seen[path] {
				continue
			}
			seen[path] = true
			isCut := filepath.Base(path) == indexName && strings.HasPrefix(agent, "claude")
			points = append(points, slices.DeleteFunc(split(text), func(p Point) bool { return isCut && p.Line > indexLines })...)
			if imports && strings.Contains(text, "@") {
				next = append(next, imported(path, text)...)
			}
		}
		files = next
	}
	return points
}

func imported(path, text string) (paths []string) {
	for _, r := range named(text) {
		if r.Form == refs.Import {
			paths = append(paths, filepath.Join(filepath.Dir(path), r.Path))
		}
	}
	return paths
}
