package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const projectRoot = "../.."

// A page is the README or a file of docs. The commands of its sh blocks must
// succeed. Those of its console blocks follow "$ ", and must also print what is
// shown; see [aliases.match]. A command that ends in "# exits N" must exit so, and
// one that ends in "&" is a server. Comments right above a block direct it:
//
//	<!-- not run: REASON -->    only check the commands and flags that it names
//	<!-- as: NAME -->           run it in that person's HOME and clone, not Ann's
//	<!-- file: PATH -->         save the block there
//	<!-- setup: COMMAND -->     run this first
//	<!-- stop the gateway -->   do that first
//
// <!-- page not run: REASON --> marks every block of its page.
type page struct {
	name   string // from the project's root
	prose  string // all but the blocks
	blocks []block
}

type block struct {
	language   string
	line       int // of the first of lines
	lines      []string
	directives map[string]string
}

// A step is one command of a block.
type step struct {
	line    int
	command string
	shown   []string
}

func manualPages(t *testing.T) []page {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	if err != nil || len(paths) == 0 {
		t.Fatal("docs has no pages:", err)
	}
	names := []string{"README.md"}
	for _, path := range paths {
		names = append(names, "docs/"+filepath.Base(path))
	}
	pages := make([]page, len(names))
	for i, name := range names {
		if pages[i], err = parsePage(name, readPage(t, name)); err != nil {
			t.Fatal(err)
		}
	}
	return pages
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(projectRoot, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

var (
	directiveLine = regexp.MustCompile(`^<!-- (?:(not run|as|file|setup): (\S.*)|(stop the gateway)) -->$`)
	pageNotRun    = regexp.MustCompile(`<!-- page not run: (\S.*) -->`)
	// A shell block under any other name would go unrun.
	blockLanguages = []string{"sh", "console", "text", "json", "yaml", "toml", "ini", "sql", "go", "caddyfile"}
)

func parsePage(name, text string) (page, error) {
	p := page{name: name}
	lines := strings.Split(text, "\n")
	directives := map[string]string{}
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		if m := directiveLine.FindStringSubmatch(line); m != nil {
			directives[m[1]+m[3]] = m[2]
			continue
		}
		language, fenced := strings.CutPrefix(line, "```")
		if !fenced {
			indented := strings.HasPrefix(lines[i], "    ") && i > 0 && lines[i-1] == ""
			if len(directives) > 0 || indented || strings.HasPrefix(line, "~~~") {
				return p, fmt.Errorf("%s:%d: expected a block fenced with ```", name, i+1)
			}
			p.prose += line + "\n"
			continue
		}
		if m := pageNotRun.FindStringSubmatch(text); m != nil {
			directives["not run"] = m[1]
		}
		if _, marked := directives["not run"]; !marked && !slices.Contains(blockLanguages, language) {
			return p, fmt.Errorf("%s:%d: a block's language must be one of %v", name, i+1, blockLanguages)
		}
		length := slices.IndexFunc(lines[i+1:], func(line string) bool { return strings.TrimSpace(line) == "```" })
		if length < 0 {
			return p, fmt.Errorf("%s:%d: the block does not end", name, i+1)
		}
		if language == "console" && !strings.HasPrefix(lines[i+1], "$ ") {
			return p, fmt.Errorf("%s:%d: a console block starts with a command, after $", name, i+2)
		}
		p.blocks = append(p.blocks, block{language, i + 2, lines[i+1 : i+1+length], directives})
		directives = map[string]string{}
		i += length + 1
	}
	return p, nil
}

func (b block) runs() bool {
	_, marked := b.directives["not run"]
	return !marked && (b.language == "sh" || b.language == "console")
}

func (b block) steps() []step {
	var steps []step
	for i, line := range b.lines {
		command, prompted := strings.CutPrefix(line, "$ ")
		switch last := len(steps) - 1; {
		case last >= 0 && strings.HasSuffix(steps[last].command, `\`):
			steps[last].command += "\n" + line
		case strings.TrimSpace(line) == "":
		case prompted || b.language == "sh":
			steps = append(steps, step{line: b.line + i, command: command})
		default:
			steps[last].shown = append(steps[last].shown, line)
		}
	}
	return steps
}

// aliases map the ids and codes that a page shows to those of this run.
type aliases map[string]string

var varying = regexp.MustCompile(`memo_[a-z]+_[\w-]+…?|\b[0-9a-f]{7,}\b`)

// match reports whether the output is what is shown, blank lines aside. A line of
// "..." stands for any lines, and "…" for any text in a line. An id or code stands
// for any other, but for the same one all through the page.
func (a aliases) match(shown []string, output string) bool {
	var pattern strings.Builder
	var fresh []string
	for _, line := range shown {
		if line == "..." {
			pattern.WriteString(`(?:.*\n)*?`)
			continue
		}
		quoted := varying.ReplaceAllStringFunc(regexp.QuoteMeta(line), func(id string) string {
			if actual, known := a[id]; known {
				return actual
			}
			fresh = append(fresh, id)
			return "(" + strings.ReplaceAll(varying.String(), "…?", "") + ")"
		})
		pattern.WriteString(strings.ReplaceAll(quoted, "…", ".*") + "\n")
	}
	var printed strings.Builder
	for line := range strings.Lines(output) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			printed.WriteString(line + "\n")
		}
	}
	found := regexp.MustCompile("^" + pattern.String() + "$").FindStringSubmatch(printed.String())
	if found == nil {
		return false
	}
	for i, id := range fresh {
		if actual, known := a[id]; known && actual != found[i+1] {
			return false
		}
		a[id] = found[i+1]
	}
	return true
}

func (a aliases) resolve(command string) string {
	return varying.ReplaceAllStringFunc(command, func(id string) string {
		if actual, known := a[id]; known {
			return actual
		}
		return id
	})
}
