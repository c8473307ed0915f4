package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const projectRoot = "../.."

func TestTheDemoPrintsWhatTheReadmeShows(t *testing.T) {
	t.Parallel()
	demo := exec.Command("sh", filepath.Join(projectRoot, "docs", "demo.sh"))
	demo.Env = []string{"MEMO=" + binary, "PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir()}
	out, err := demo.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	id := regexp.MustCompile(`\b[0-9a-f]{8}\b`)
	got := id.ReplaceAllString(string(out), "ID")
	if readme := id.ReplaceAllString(readPage(t, "README.md"), "ID"); !strings.Contains(readme, "```console\n"+got+"```") {
		t.Errorf("the README does not show:\n%s", out)
	}
}

func TestTheManualLinksToPagesAndNamesCommandsThatExist(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	link := regexp.MustCompile(`\]\(([\w./-]+\.(?:md|png|sh))(?:#[\w-]+)?\)`)
	command := regexp.MustCompile("(?m)(?:`|^ {4}|^\\$ )memo ([a-z][a-z-]+)")
	app := newApp()
	for _, path := range append(pages, filepath.Join(projectRoot, "README.md")) {
		page, _ := filepath.Rel(projectRoot, path)
		text := readPage(t, page)
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s links to %s", page, match[1])
			}
		}
		for _, match := range command.FindAllStringSubmatch(text, -1) {
			if app.Command(match[1]) == nil {
				t.Errorf("%s names `memo %s`", page, match[1])
			}
		}
	}
}

func readPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(projectRoot, page))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
