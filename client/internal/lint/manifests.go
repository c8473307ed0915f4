package lint

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/BurntSushi/toml"
	"gopkg.in/yaml.v3"

	"github.com/memo/memo/internal/jsonedit"
)

// manifest is a file that defines scripts.
type manifest struct {
	scripts map[string]string // the commands of each
	open    bool              // it includes others, has patterns, or could not be read
	unread  string            // the text, if it could not be read
}

func (m manifest) has(name string) bool {
	_, has := m.scripts[name]
	return has || indexWord(m.unread, name) >= 0
}

func (l *linter) manifest(v version) manifest {
	m, known := l.manifests[v]
	if !known {
		m = parseManifest(path.Base(v.path), l.past.text(v))
		l.manifests[v] = m
	}
	return m
}

func parseManifest(name, text string) manifest {
	var file struct {
		Scripts, Tasks, Includes map[string]any
		Tool                     struct {
			Poe struct{ Tasks map[string]any }
		}
	}
	var err error
	switch path.Ext(name) {
	case ".json", ".jsonc":
		err = json.Unmarshal(jsonedit.Parse([]byte(text)).Raw(nil), &file)
	case ".yml", ".yaml":
		err = yaml.Unmarshal([]byte(text), &file)
	case ".toml":
		err = toml.Unmarshal([]byte(text), &file)
	default:
		return parseRecipes(text, strings.HasSuffix(strings.ToLower(name), "justfile"))
	}
	if err != nil {
		return manifest{open: true, unread: text}
	}
	m := manifest{scripts: map[string]string{}, open: len(file.Includes) > 0}
	for _, table := range []map[string]any{file.Scripts, file.Tasks, file.Tool.Poe.Tasks} {
		for script, body := range table {
			m.scripts[script] = fmt.Sprint(body)
			task, _ := body.(map[string]any)
			aliases, _ := task["aliases"].([]any)
			for _, alias := range aliases {
				m.scripts[fmt.Sprint(alias)] = ""
			}
			m.open = m.open || strings.Contains(script, "*")
		}
	}
	return m
}

// parseRecipes reads a Makefile or a justfile. Before a colon the first has targets,
// and the second a name and its parameters.
func parseRecipes(text string, isJust bool) manifest {
	m := manifest{scripts: map[string]string{}, open: text == ""}
	var current []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		head, rest, hasColon := strings.Cut(line, ":")
		names := strings.Fields(head)
		switch {
		case len(names) == 0 || line[0] == '#':
		case line[0] == '\t' || line[0] == ' ' && isJust:
			for _, name := range current {
				m.scripts[name] += strings.TrimSpace(line) + "\n"
			}
		case strings.HasSuffix(names[0], "include"), strings.HasPrefix(names[0], "$(eval"), names[0] == "import", names[0] == "mod":
			m.open = true
		case isJust && names[0] == "alias" && len(names) > 1:
			m.scripts[names[1]] = ""
		case !hasColon || strings.HasPrefix(strings.TrimLeft(rest, ":"), "=") || !isJust && strings.Contains(head, "="):
			current = nil
		default:
			if current = names; isJust {
				current = []string{strings.TrimPrefix(names[0], "@")}
			}
			for _, name := range current {
				m.scripts[name] += ""
				isFile := strings.ContainsAny(name, "./")
				m.open = m.open || !isFile && strings.ContainsAny(name, "%$") || name == ".DEFAULT"
			}
		}
	}
	return m
}
