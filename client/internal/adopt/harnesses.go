package adopt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/textfmt"
)

// indexName is the file that three harnesses keep among their memories.
const indexName = "MEMORY.md"

// memories lists the files in which Serena, Cline, Claude Code, Gemini and Codex keep what
// they know of the repo. The first two also keep plans and logs there, which are left out.
func (m Machine) memories() (names []string) {
	for _, folder := range []string{".serena/memories", "memory-bank"} {
		folder = realPath(filepath.Join(m.Repo.Root, folder))
		all := m.walk(folder)
		kept := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
			return cues.Get().log.MatchString(filepath.ToSlash(strings.TrimPrefix(name, folder)))
		})
		if logs := len(all) - len(kept); logs > 0 {
			m.Skipped(fmt.Sprintf("left out the plans and logs in %s (%s); name one, or the folder, to adopt it", m.name(folder), textfmt.Count(logs, "file")))
		}
		names = append(names, kept...)
	}
	for _, path := range slices.Concat(m.claudeFolders(), m.geminiFolders(), []string{filepath.Join(m.codexFolder(), indexName)}) {
		if filepath.IsAbs(path) { // it is not where there is no home
			names = append(names, m.walk(path)...)
		}
	}
	return names
}

// roots are the work tree and, if that is a linked one, the main one.
func (m Machine) roots() []string {
	if main, name := filepath.Split(m.Repo.CommonDir); name == ".git" && filepath.Clean(main) != m.Repo.Root {
		return []string{m.Repo.Root, filepath.Clean(main)}
	}
	return []string{m.Repo.Root}
}

func (m Machine) folder(variable, usual string) string {
	return cmp.Or(m.Getenv(variable), filepath.Join(home.User(m.Getenv), usual))
}

func (m Machine) claudeFolders() (folders []string) {
	for _, root := range m.roots() {
		var slug strings.Builder
		for _, unit := range utf16.Encode([]rune(root)) { // as JavaScript counts characters
			if unit >= '0' && unit <= '9' || unit >= 'A' && unit <= 'Z' || unit >= 'a' && unit <= 'z' {
				slug.WriteRune(rune(unit))
			} else {
				slug.WriteByte('-')
			}
		}
		folders = append(folders, filepath.Join(m.folder("CLAUDE_CONFIG_DIR", ".claude"), "projects", slug.String(), "memory"))
	}
	return folders
}

// geminiFolders looks as Gemini does: in its list of projects, and for a folder that is
// marked as the project's.
func (m Machine) geminiFolders() (folders []string) {
	dir := filepath.Join(cmp.Or(m.Getenv("GEMINI_CLI_HOME"), home.User(m.Getenv)), ".gemini")
	var registry struct{ Projects map[string]string }
	if content, err := os.ReadFile(filepath.Join(dir, "projects.json")); err == nil {
		_ = json.Unmarshal(content, &registry) // Gemini too goes by the marks if it is damaged
	}
	owners := map[string]string{}
	for root, slug := range registry.Projects {
		owners[slug] = root
	}
	entries, _ := os.ReadDir(filepath.Join(dir, "tmp"))
	for _, entry := range entries {
		project := filepath.Join(dir, "tmp", entry.Name())
		mark, _ := os.ReadFile(filepath.Join(project, ".project_root"))
		if m.isInRepo(cmp.Or(strings.TrimSpace(string(mark)), owners[entry.Name()])) {
			folders = append(folders, filepath.Join(project, "memory"))
		}
	}
	return folders
}

func (m Machine) codexFolder() string {
	return filepath.Join(m.folder("CODEX_HOME", ".codex"), "memories")
}

func (m Machine) isInRepo(path string) bool {
	return slices.ContainsFunc(m.roots(), func(root string) bool {
		rel, err := filepath.Rel(root, realPath(path))
		return err == nil && filepath.IsLocal(rel)
	})
}

// ownPart blanks the lines of a harness's file that are no memories of this repo: the
// entries of an index, and what Codex knows of other repos.
func (m Machine) ownPart(path, text string) string {
	if filepath.Base(path) != indexName {
		return text
	}
	entry := regexp.MustCompile(`(?m)^\W*\[.+?\]\(([^:)]+\.md)\).*`)
	text = entry.ReplaceAllStringFunc(text, func(line string) string {
		if _, err := os.Stat(filepath.Join(filepath.Dir(path), entry.FindStringSubmatch(line)[1])); err == nil {
			return ""
		}
		return line
	})
	const heading = "\n# Task Group"
	groups := strings.Split("\n"+text, heading)
	text = groups[0]
	for _, group := range groups[1:] {
		if m.appliesHere(group) {
			text += heading + group
		} else {
			text += strings.Repeat("\n", strings.Count(group, "\n")+1)
		}
	}
	return text[1:]
}

// appliesHere reads a line such as "applies_to: cwd=/a/shop and cwd=/a/kit; reuse_rule=…".
// A model writes it, so the paths may be quoted, listed or followed by words.
func (m Machine) appliesHere(group string) bool {
	_, line, _ := strings.Cut(group, "\napplies_to:")
	line, _, _ = strings.Cut(line, "\n")
	line, _, _ = strings.Cut(line, "reuse_rule")
	return slices.ContainsFunc(regexp.MustCompile("cwd=|[,;`\"]| (?:and|or|plus|with) | \\(").Split(line, -1), func(path string) bool {
		return m.isInRepo(strings.TrimSpace(path))
	})
}
