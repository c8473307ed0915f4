package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memo/memo/bench/internal/must"
)

func TestNewResultsReplaceOnlyTheirOwnAndTheirHeadlines(t *testing.T) {
	t.Chdir(t.TempDir())
	const summary = "<!-- summary: a a-b -->\n<!-- end -->\n"
	const results = "Prose.\n<!-- results: a -->\nold a\n<!-- headline: A | 1 | 2 -->\n<!-- end -->\n" +
		"<!-- results: a-b -->\nold b\n<!-- headline: B | 3 | 4 -->\n<!-- end -->\n"
	if err := os.Mkdir("docs", 0o700); err != nil {
		t.Fatal(err)
	}
	for path, text := range map[string]string{benchmarksPage: summary + results, readme: summary} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct{ text, row string }{
		{"new a\n<!-- headline: A | $1 | 6 -->", "| A | $1 | 6 |"},
		{"it failed", "| a | **not measured** | |"},
	} {
		updatePages("a", step.text)
		front, page := read(t, readme), read(t, benchmarksPage)
		if !strings.Contains(front, "|---|\n"+step.row+"\n| B | 3 | 4 |\n\n<!-- end -->") || !strings.HasPrefix(page, front+"Prose.") {
			t.Errorf("the summaries are\n%s\n%s", front, page)
		}
		if got := resultsIn(page); strings.TrimSpace(got["a"]) != step.text || !strings.HasPrefix(got["a-b"], "\nold b\n") {
			t.Errorf("the results are %q", got)
		}
	}
	if must.Try(func() { updatePages("c", "text") }) == nil {
		t.Error("results with no place in the page were dropped in silence")
	}
}

func TestThePageHasEachSectionWithItsCommandAndNoOther(t *testing.T) {
	page := read(t, filepath.Join("..", "..", benchmarksPage))
	results := resultsIn(page)
	for _, s := range sections {
		if _, ok := results[s.name]; !ok || !strings.Contains(page, "`go run ./bench/run "+s.name+"`") {
			t.Errorf("the page lacks the results or the command of %s", s.name)
		}
	}
	for _, parts := range block.FindAllStringSubmatch(page+read(t, filepath.Join("..", "..", readme)), -1) {
		if _, err := choose(strings.Fields(parts[3])); err != nil {
			t.Error(err)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
